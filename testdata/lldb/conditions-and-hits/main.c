#include <string.h>
struct Job { const char *name; double weight; };
static int done;

static void run(struct Job *job, int round) {
    done += round;
}

int main(void) {
    struct Job jobs[] = {{"wash", 1.5}, {"dry", 0.5}, {"fold", 2.5}};
    for (int round = 0; round < 5; round++)
        for (int i = 0; i < 3; i++)
            run(&jobs[i], round);
    return done + strlen(jobs[0].name);
}
