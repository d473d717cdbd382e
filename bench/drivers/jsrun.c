/* jsrun FILE... evaluates scripts in one QuickJS context, and prints the last one's value. */
#include <stdio.h>
#include <stdlib.h>

#include "quickjs.h"

static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "r");
  char *text = NULL;
  size_t capacity = 0;
  ssize_t length = file ? getdelim(&text, &capacity, '\0', file) : -1;
  if (length < 0) {
    perror(path);
    exit(2);
  }
  fclose(file);
  *size = length;
  return text;
}

int main(int argc, char **argv) {
  JSContext *context = JS_NewContext(JS_NewRuntime());
  JSValue value = JS_UNDEFINED;
  for (int index = 1; index < argc; index++) {
    size_t size;
    char *script = read_file(argv[index], &size);
    JS_FreeValue(context, value);
    value = JS_Eval(context, script, size, argv[index], JS_EVAL_TYPE_GLOBAL);
    free(script);
    if (JS_IsException(value)) {
      fprintf(stderr, "%s: %s\n", argv[index], JS_ToCString(context, JS_GetException(context)));
      return 1;
    }
  }
  puts(JS_ToCString(context, value));
  return 0;
}
