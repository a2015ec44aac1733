/* The Ball Sort solver of puzzlepipe. docs/embed.md describes the request and the reply. */
#ifndef PUZZLEPIPE_H
#define PUZZLEPIPE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Takes a request as JSON in UTF-8, and gives an outcome or {"error": "..."}. It never gives NULL.
   It starts no thread and keeps no state, so any thread may call it. */
char *puzzlepipe_solve(const char *request);

/* Frees a reply of puzzlepipe_solve. Don't use free() for that. */
void puzzlepipe_free(char *reply);

#ifdef __cplusplus
}
#endif

#endif
