/* A verdict changes only at the numbers that the policy names, so it is asked once between each two of them.
 */
#include "verdict/verdict.h"

typedef struct {
    Deployment deployment;
    const ImageVec *images;
    int top_gpu; /* stands for itself and every newer one */
    GateRowVec rows;
    IntVec open_rows; /* those that the next region may continue */
} Gate;

/* Judges the gate's GPU under the drivers of `region`. */
typedef Verdict Judge(Gate *gate, const GateRow *region);

static int cuda_number(Version cuda) {
    return cuda.part[0] * 1000 + cuda.part[1] * 10;
}

static Verdict verdict_with(Gate *gate, Version version, Version cuda) {
    gate->deployment.driver = (Driver){version, cuda, false};
    return verdict_of(&gate->deployment, gate->images);
}

static Version cuda_of_number(int number) {
    return (Version){{number / 1000, number % 1000 / 10}, 2, NULL};
}

static Verdict judge_by_cuda(Gate *gate, const GateRow *region) {
    return verdict_with(gate, (Version){.count = 0}, cuda_of_number(region->cuda[0]));
}

/* What holds against a driver version whatever CUDA version the library reports. */
static Verdict judge_by_version(Gate *gate, const GateRow *region) {
    const DriverBranch *branch = policy_driver_branch(gate->deployment.rules->policy, region->driver[0]);
    Verdict own = verdict_with(gate, region->driver[0], branch ? branch->cuda : (Version){.count = 0});
    if (own.obstacle == OBSTACLE_DRIVER_TOO_NEW) {
        return own;
    }
    gate->deployment.driver = (Driver){.version = region->driver[0]};
    return (Verdict){.obstacle = OBSTACLE_NONE,
                     .advisory = blocking_advisory(&gate->deployment, gate->images, own.image)};
}

/* The early releases of a branch can be too old, though they report the same CUDA version as the later ones.
 */
static Verdict judge_within_branch(Gate *gate, const GateRow *region) {
    Verdict by_cuda = judge_by_cuda(gate, region);
    Verdict own = verdict_with(gate, region->driver[0], cuda_of_number(region->cuda[0]));
    bool adds = own.obstacle == OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT && by_cuda.obstacle != own.obstacle;
    return adds ? own : (Verdict){.obstacle = OBSTACLE_NONE};
}

static bool continues(const GateRow *old, const GateRow *row) {
    bool same_reason = old->obstacle == row->obstacle && old->advisory == row->advisory;
    bool same_gpus = old->gpu[0] == row->gpu[0] && old->gpu[1] == row->gpu[1];
    if (!same_reason || !same_gpus || old->driver[0].count != row->driver[0].count) {
        return false;
    }
    return version_known(row->driver[0])
               ? version_compare(old->driver[1], row->driver[0]) == 0 && old->cuda[1] == row->cuda[1]
               : old->cuda[1] == row->cuda[0];
}

static void add_row(Gate *gate, const GateRow *row) {
    VEC_EACH (const int, index, &gate->open_rows) {
        GateRow *old = &gate->rows.at[*index];
        if (continues(old, row)) {
            old->cuda[1] = row->cuda[1];
            old->driver[1] = row->driver[1];
            return;
        }
    }
    VEC_PUSH(&gate->open_rows, (int)gate->rows.len);
    VEC_PUSH(&gate->rows, *row);
}

static void close_rows_before(Gate *gate, Version driver) {
    size_t kept = 0;
    VEC_EACH (const int, index, &gate->open_rows) {
        if (version_compare(gate->rows.at[*index].driver[1], driver) >= 0) {
            gate->open_rows.at[kept++] = *index;
        }
    }
    gate->open_rows.len = kept;
}

static void add_rows(Gate *gate, GateRow row, Judge *judge) {
    for (int gpu = 0; gpu <= gate->top_gpu + 1; gpu++) {
        gate->deployment.gpu = gpu;
        Verdict verdict = gpu <= gate->top_gpu ? judge(gate, &row) : (Verdict){.obstacle = OBSTACLE_NONE};
        verdict.obstacle = verdict.advisory ? OBSTACLE_ADVISORY : verdict.obstacle;
        if (verdict.obstacle == row.obstacle && verdict.advisory == row.advisory) {
            continue;
        }
        row.gpu[1] = gpu <= gate->top_gpu ? gpu : GATE_ANY;
        if (row.obstacle) {
            add_row(gate, &row);
        }
        row.gpu[0] = gpu;
        row.obstacle = verdict.obstacle;
        row.advisory = verdict.advisory;
    }
}

static int compare_versions(const void *a, const void *b) {
    return version_compare(*(const Version *)a, *(const Version *)b);
}

static Version just_after(Version end) {
    end.part[end.count ? end.count - 1 : 0] += version_known(end);
    return end;
}

/* Sorted, from zero to GATE_ANY, with all three parts; repeats give empty intervals. */
static void finish_edges(VersionVec *edges, Version beyond) {
    VEC_PUSH(edges, version_of_number(0));
    VEC_PUSH(edges, beyond);
    VEC_EACH (Version, edge, edges) {
        edge->count = VERSION_PARTS;
    }
    VEC_SORT(edges, compare_versions);
}

static VersionVec driver_edges(const Deployment *deployment) {
    VersionVec edges = {0};
    VEC_PUSH(&edges, lowest_driver_for_sass(deployment->toolkit, deployment->platform));
    VEC_EACH (const DriverBranch, branch, &deployment->rules->policy->drivers) {
        VEC_PUSH(&edges, branch->branch);
    }
    VEC_EACH (const Advisory, advisory, &deployment->rules->policy->advisories) {
        VEC_EACH (const Range, range, &advisory->when.driver) {
            VEC_PUSH(&edges, range->low);
            VEC_PUSH(&edges, just_after(range->high));
        }
    }
    finish_edges(&edges, version_of_number(GATE_ANY));
    return edges;
}

static VersionVec cuda_edges(const Deployment *deployment) {
    const Policy *policy = deployment->rules->policy;
    VersionVec edges = {0};
    VEC_PUSH(&edges, deployment->toolkit->entry.version);
    VEC_PUSH(&edges, version_of_number(deployment->toolkit->entry.version.part[0]));
    VEC_PUSH(&edges, just_after(VEC_LAST(&policy->drivers)->cuda));
    VEC_EACH (const DriverBranch, branch, &policy->drivers) {
        VEC_PUSH(&edges, branch->cuda);
    }
    finish_edges(&edges, version_of_number(0));
    return edges;
}

static void add_region(Gate *gate, Version low, Version high) {
    close_rows_before(gate, low);
    GateRow region = {.cuda = {0, GATE_ANY}, .driver = {low, high}};
    add_rows(gate, region, judge_by_version);
    const DriverBranch *branch = policy_driver_branch(gate->deployment.rules->policy, low);
    if (branch) {
        region.cuda[0] = cuda_number(branch->cuda);
        region.cuda[1] = cuda_number(just_after(branch->cuda));
        add_rows(gate, region, judge_within_branch);
    }
}

static bool may_hold_between(const Advisory *advisory, Version low, Version high) {
    VEC_EACH (const Range, range, &advisory->when.driver) {
        if (version_compare(range->low, high) < 0 &&
            (!version_known(range->high) || version_compare(just_after(range->high), low) > 0)) {
            return true;
        }
    }
    return !advisory->when.driver.len;
}

/* Halves the regions between `count` + 1 edges, so that each is judged with only the advisories that bear on
 * it. `rules[0]` has the candidates, and the elements after it are room for the halves. */
static void add_regions(Gate *gate, const Version *edges, size_t count, Rules *rules) {
    rules[1].advisories.len = 0;
    VEC_EACH (const AdvisoryRule, rule, &rules->advisories) {
        if (may_hold_between(rule->advisory, edges[0], edges[count])) {
            VEC_PUSH(&rules[1].advisories, *rule);
        }
    }
    if (count > 1) {
        add_regions(gate, edges, count / 2, rules + 1);
        add_regions(gate, edges + count / 2, count - count / 2, rules + 1);
    } else if (version_compare(edges[0], edges[1]) < 0) {
        gate->deployment.rules = &rules[1];
        add_region(gate, edges[0], edges[1]);
    }
}

static void add_driver_rows(Gate *gate) {
    enum { MOST_HALVINGS = 34 };
    const Rules *all = gate->deployment.rules;
    Rules rules[MOST_HALVINGS] = {*all};
    for (size_t i = 1; i < MOST_HALVINGS; i++) {
        rules[i] = (Rules){.policy = all->policy, .catalogue = all->catalogue, .allow = all->allow};
    }
    VersionVec edges = driver_edges(&gate->deployment);
    add_regions(gate, edges.at, edges.len - 1, rules);
    gate->deployment.rules = all;
    gate->open_rows.len = 0;
}

static void add_cuda_rows(Gate *gate) {
    VersionVec edges = cuda_edges(&gate->deployment);
    for (size_t i = 0; i < edges.len; i++) {
        GateRow region = {
            .cuda = {cuda_number(edges.at[i]), i + 1 < edges.len ? cuda_number(edges.at[i + 1]) : GATE_ANY}};
        if (region.cuda[0] < region.cuda[1]) {
            add_rows(gate, region, judge_by_cuda);
        }
    }
}

GateRowVec gate_rows(const Deployment *deployment, const ImageVec *images) {
    Gate gate = {
        .deployment = *deployment, .images = images, .top_gpu = future_gpu(deployment->rules, images)};
    add_driver_rows(&gate);
    add_cuda_rows(&gate);
    GateRowVec ordered = {0};
    for (int obstacle = OBSTACLE_DRIVER_TOO_NEW; obstacle <= OBSTACLE_NO_KERNEL_IMAGE; obstacle++) {
        VEC_EACH (const GateRow, row, &gate.rows) {
            if (row->obstacle == (Obstacle)obstacle) {
                VEC_PUSH(&ordered, *row);
            }
        }
    }
    return ordered;
}
