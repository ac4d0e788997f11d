/* Numbers are read and written with a decimal point, whatever locale the host program has chosen. */
#ifndef SCENE_TEXT_C_LOCALE_H
#define SCENE_TEXT_C_LOCALE_H

#include <locale.h>

/* Puts the calling thread in the C locale, and returns the one to restore. The C library keeps that locale ready
 * made, so this allocates nothing. */
static inline locale_t c_locale_enter(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

static inline void c_locale_restore(locale_t before) { freelocale(uselocale(before)); }

#endif
