/* `check --package`: a published build in place of a list. */
#include "cli/cli.h"
#include "packages/packages.h"

static void add_json(const Variant *variant, const Machine *machine, const PackageVerdict *result,
                     Json *json) {
    if (!result->unknown) {
        json_open_verdict(json, &result->deployment, &machine->gpu, &result->verdict);
        json_string(json, "package", variant->name);
        json_close_object(json);
    }
}

static const char *under(Driver driver) {
    return driver_is_known(driver) ? str_format(", %s", driver_prose(driver)) : "";
}

static void draw_generations(const PackageQuestion *question, const Variant *variant, Driver driver,
                             Table *table, Json *json) {
    MachineVec machines = generation_sites(question, driver);
    VEC_EACH (const Machine, machine, &machines) {
        PackageVerdict result = variant_verdict(question, variant, machine);
        add_json(variant, machine, &result, json);
    }
    TABLE_ROW(table, str_format("served by SASS%s", under(driver)),
              generations_served(question, variant, driver, RUNS_SASS));
    TABLE_ROW(table, str_format("served by PTX%s", under(driver)),
              generations_served(question, variant, driver, RUNS_PTX));
}

static void draw_variant(const PackageQuestion *question, const JudgedVariant *judged, Output *out) {
    const Variant *variant = &judged->variant;
    Table table = {0};
    for (size_t i = 0; i < question->machines.len; i++) {
        const Machine *machine = &question->machines.at[i];
        const PackageVerdict *result = &judged->verdicts.at[i];
        if (machine->gpu.number) {
            add_json(variant, machine, result, &out->json);
        } else if (!result->unknown) {
            draw_generations(question, variant, machine->driver, &table, &out->json);
            continue;
        }
        TABLE_ROW(&table,
                  str_format("%s%s", machine->gpu.number ? gpu_prose(&machine->gpu) : "any GPU",
                             under(machine->driver)),
                  package_verdict_brief(result));
    }
    buf_printf(&out->text, "%s (%s)\n", printable(variant->name),
               variant->toolkit ? variant->toolkit->name : "toolkit unknown");
    table_draw(&table, "  ", &out->text);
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

Status check_package(const Context *context, const Options *options, const MachineVec *machines,
                     Output *out) {
    PackageQuestion question = package_question(context, options, &out->diags);
    out->judges_package = true;
    if (diags_errors(&out->diags) || !stands_alone(options, &out->diags)) {
        return STATUS_UNSURE;
    }
    question.machines = *machines;
    Spec spec = spec_parse(question.packages, option_value(options, OPTION_PACKAGE));
    PackageAnswer answer = judge_package(&question, &spec);
    VEC_EACH (const JudgedVariant, judged, &answer.variants) {
        draw_variant(&question, judged, out);
    }
    const char *choice = variant_to_install(&answer, &spec);
    if (choice) {
        buf_printf(&out->text, "not every variant runs, so name one: %s\n", printable(choice));
    }
    if (answer.variants.len) {
        buf_printf(&out->text, "%s\n", tables_caveat(question.packages));
    }
    diags_append(&out->diags, &answer.diags);
    if (answer.fit == FIT_NO) {
        Remedy remedy = package_remedy(&question, &spec, &answer);
        out->fixes = remedy.fixes;
        add_help(&out->diags, remedy.help);
    }
    return answer.fit == FIT_NO ? STATUS_NO : status_of(&out->diags);
}
