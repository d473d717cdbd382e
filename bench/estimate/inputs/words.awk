# Counts the words of a file, and the names of the functions that it calls.
{
  for (field = 1; field <= NF; field++) {
    if (++words[$field] == 1) distinct++
    if (match($field, /^[A-Za-z_][A-Za-z0-9_]*\(/)) calls[substr($field, 1, RLENGTH - 1)]++
    letters += length($field)
  }
}
END {
  for (name in calls) if (calls[name] > 100) common++
  printf "%d lines, %d words, %d letters, %d common functions\n", NR, distinct, letters, common
}
