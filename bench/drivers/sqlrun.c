/* sqlrun FILE runs one SQL statement per line on an in-memory database,
 * and prints the number of result rows and their checksum. */
#include <stdio.h>
#include <stdlib.h>

#include "sqlite3.h"

struct digest {
  unsigned long rows;
  unsigned long checksum;
};

static int add_row(void *context, int columns, char **values, char **names) {
  (void)names;
  struct digest *digest = context;
  unsigned long checksum = digest->checksum;
  for (int column = 0; column < columns; column++)
    for (const char *byte = values[column]; byte && *byte; byte++)
      checksum = checksum * 31 + *byte;
  digest->checksum = checksum;
  digest->rows++;
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: sqlrun FILE\n", stderr);
    return 2;
  }
  FILE *script = fopen(argv[1], "r");
  if (!script) {
    perror(argv[1]);
    return 2;
  }

  sqlite3 *database;
  int status = sqlite3_open(":memory:", &database);
  struct digest digest = {0, 0};
  char *statement = NULL;
  size_t capacity = 0;
  while (status == SQLITE_OK && getline(&statement, &capacity, script) > 0)
    status = sqlite3_exec(database, statement, add_row, &digest, NULL);

  if (status != SQLITE_OK) {
    fprintf(stderr, "%s: %s", sqlite3_errmsg(database), statement ? statement : "\n");
    return 1;
  }
  printf("%lu %016lx\n", digest.rows, digest.checksum);
  return 0;
}
