/* The name of a thing in a scene. */
#ifndef BASE_NAME_H
#define BASE_NAME_H

enum { NAME_MAX_LENGTH = 64, NAME_SIZE = NAME_MAX_LENGTH + 1 };

#endif
