// Moves megabytes in single blocking calls. Each must return the full count, with the right bytes.
#include "common.h"
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>

enum { SIZE = 4 << 20, ROUNDS = 16 };
static unsigned sent[SIZE / 4], received[SIZE / 4];

int main(void) {
  int pipes[2], sockets[2], zeros = open("/dev/zero", O_RDONLY);
  CHECK(pipe(pipes) == 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
  for (unsigned index = 0; index < SIZE / 4; index++) sent[index] = index * 2654435761u;
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    close(pipes[1]);
    close(sockets[1]);
    for (int round = 0; round < 2 * ROUNDS; round++) {
      for (long done = 0, count; done < SIZE; done += count) {
        CHECK((count = read(pipes[0], (char *)received + done, SIZE - done)) > 0);
        // It is ignored, so it must not end the write either.
        if (round % 8 == 0) kill(parent, SIGWINCH);
      }
      CHECK(!memcmp(sent, received, SIZE));
      CHECK(recv(sockets[0], received, SIZE, MSG_WAITALL) == SIZE && !memcmp(sent, received, SIZE));
    }
    return 0;
  }
  close(pipes[0]);
  close(sockets[0]);
  char *bytes = (char *)sent;
  struct iovec pieces[] = {{bytes, 100001}, {bytes, 0}, {bytes + 100001, SIZE - 100008}, {bytes + SIZE - 7, 7}};
  for (int round = 0; round < ROUNDS; round++) {
    CHECK(write(pipes[1], sent, SIZE) == SIZE);
    CHECK(send(sockets[1], sent, SIZE, 0) == SIZE);
    CHECK(writev(pipes[1], pieces, 4) == SIZE);
    CHECK(sendmsg(sockets[1], &(struct msghdr){.msg_iov = pieces, .msg_iovlen = 4}, 0) == SIZE);
    CHECK(read(zeros, received, SIZE) == SIZE);
    CHECK(getrandom(received, SIZE / 16, 0) == SIZE / 16);
    work(2);
  }
  expect_success(child);
}
