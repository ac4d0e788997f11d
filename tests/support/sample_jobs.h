/* Small jobs, as files in the test's workspace. */
#ifndef SUPPORT_SAMPLE_JOBS_H
#define SUPPORT_SAMPLE_JOBS_H

/* `variation` is the job's other keys. The scene is a 2D tap, of 5 frames, that opens in the third. */
void sample_job_write(const char *path, const char *variation);

/* Four runs. The tap of run 2 gives more than the domain holds, which fails it. */
#define SAMPLE_JOB_SWEEP "\"sweep\": {\"sources.tap.rate\": [0.1, 0.2, 1000, 0.3]}"

/* Two runs over the obstacle "meshes/wedge.obj", which it writes too. */
void sample_job_write_with_mesh(const char *path);

/* Fails the test unless the folders hold the same table, and for each run the same stats and last exported frame. */
void sample_job_compare(const char *folder, const char *other, int runs);

#endif
