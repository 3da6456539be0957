/* `check --package`: a published build in place of a list. */
#include "cli/cli.h"
#include "packages/packages.h"

typedef struct {
    const PackageQuestion *question;
    PackageAnswer answer;
    /* For each variant and then each machine: where it has no GPU, a verdict on each generation. */
    VEC(VerdictVec) generations;
    const char *choice; /* what to install, where not every variant runs */
} PackageCheck;

static PackageCheck check_spec(const PackageQuestion *question, const Spec *spec) {
    PackageCheck check = {.question = question, .answer = judge_package(question, spec)};
    VEC_EACH (const JudgedVariant, judged, &check.answer.variants) {
        VEC_EACH (const Verdict, verdict, &judged->verdicts) {
            bool has_generations = !verdict->machine->gpu.number && !verdict->unknown;
            VEC_PUSH(&check.generations, has_generations ? generation_verdicts(question, &judged->variant,
                                                                               verdict->machine->driver)
                                                         : (VerdictVec){0});
        }
    }
    check.choice = variant_to_install(&check.answer, spec);
    return check;
}

static void json_variant(const Variant *variant, const VerdictVec *verdicts, Json *json) {
    VEC_EACH (const Verdict, verdict, verdicts) {
        if (verdict->machine->gpu.number && !verdict->unknown) {
            json_open_verdict(json, verdict);
            json_string(json, "package", variant->name);
            json_close_object(json);
        }
    }
}

static void draw_json(const PackageCheck *check, Json *json) {
    const VerdictVec *generations = check->generations.at;
    VEC_EACH (const JudgedVariant, judged, &check->answer.variants) {
        json_variant(&judged->variant, &judged->verdicts, json);
        for (size_t i = 0; i < judged->verdicts.len; i++) {
            json_variant(&judged->variant, generations++, json);
        }
    }
}

static void add_rows(const Verdict *verdict, const VerdictVec *generations, Table *table) {
    const Machine *machine = verdict->machine;
    const char *under =
        driver_is_known(machine->driver) ? str_format(", %s", driver_prose(machine->driver)) : "";
    if (generations->len) {
        TABLE_ROW(table, str_format("served by SASS%s", under), capabilities_served(generations, RUNS_SASS));
        TABLE_ROW(table, str_format("served by PTX%s", under), capabilities_served(generations, RUNS_PTX));
    } else {
        TABLE_ROW(table,
                  str_format("%s%s", machine->gpu.number ? gpu_prose(&machine->gpu) : "any GPU", under),
                  verdict_brief(verdict));
    }
}

static void draw_text(const PackageCheck *check, Buf *text) {
    const VerdictVec *generations = check->generations.at;
    VEC_EACH (const JudgedVariant, judged, &check->answer.variants) {
        const Variant *variant = &judged->variant;
        Table table = {0};
        VEC_EACH (const Verdict, verdict, &judged->verdicts) {
            add_rows(verdict, generations++, &table);
        }
        buf_printf(text, "%s (%s)\n", printable(variant->name),
                   variant->toolkit ? variant->toolkit->name : "toolkit unknown");
        table_draw(&table, "  ", text);
    }
    if (check->choice) {
        buf_printf(text, "not every variant runs, so name one: %s\n", printable(check->choice));
    }
    if (check->answer.variants.len) {
        buf_printf(text, "%s\n", tables_caveat(check->question->packages));
    }
}

static bool stands_alone(const Options *options, Diags *diags) {
    static const OptionId of_lists[] = {OPTION_CUDA,  OPTION_ONLY,    OPTION_SUPPORTS,
                                        OPTION_NEEDS, OPTION_MINIMAL, OPTION_FROM};
    bool has_other = options->operands.len || options->values[OPTION_PACKAGE].len > 1;
    for (size_t i = 0; i < COUNT_OF(of_lists); i++) {
        has_other = has_other || option_value(options, of_lists[i]);
    }
    if (has_other) {
        diag_error(diags, DIAG_USAGE,
                   "--package takes one published build, which has its own list and toolkit")
            ->help = "leave out any list, --cuda, and the options that choose targets";
    }
    return !has_other;
}

Status check_package(const Settings *settings, const Options *options, const MachineVec *machines,
                     Output *out) {
    PackageQuestion question = package_question(settings, options, &out->diags);
    out->judges_package = true;
    if (diags_errors(&out->diags) || !stands_alone(options, &out->diags)) {
        return STATUS_UNSURE;
    }
    question.machines = *machines;
    Spec spec = spec_parse(question.packages, option_value(options, OPTION_PACKAGE));
    PackageCheck check = check_spec(&question, &spec);
    if (check.answer.runs == RUNS_NO) {
        out->fixes = find_package_fixes(&question, &spec, &check.answer);
    }
    diags_append(&out->diags, &check.answer.diags);
    if (out->as_json) {
        draw_json(&check, &out->json);
    } else {
        draw_text(&check, &out->text);
    }
    return check.answer.runs == RUNS_NO ? STATUS_NO : status_of(&out->diags);
}
