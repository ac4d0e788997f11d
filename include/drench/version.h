/* The release that these headers belong to. */
#ifndef DRENCH_VERSION_H
#define DRENCH_VERSION_H

#define DRENCH_VERSION "0.5.0-dev"

#endif
