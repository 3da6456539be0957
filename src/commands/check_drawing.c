#include "commands/check_drawing.h"

#include "cli/cli.h"
#include "commands/saving.h"
#include "verdict/verdict.h"

static void add_json(const Deployment *deployment, const Gpu *gpu, const Verdict *verdict, Json *json) {
    json_open_verdict(json, deployment, gpu, verdict);
    json_close_object(json);
}

static void draw_site(Drawing *drawing, const Build *build, size_t index) {
    const Machine *machine = &drawing->machines->at[index];
    Verdict verdict = build->refusal ? verdict_of_refusal(build->refusal) : build->verdicts.at[index];
    Deployment deployment =
        deployment_for(drawing->context, build->toolkit, machine->gpu.number, machine->driver);
    add_json(&deployment, &machine->gpu, &verdict, &drawing->out->json);
    if (drawing->layout == LAYOUT_SINGLE) {
        TABLE_ROW(&drawing->table, gpu_prose(&machine->gpu));
    }
    StrVec *row =
        drawing->layout == LAYOUT_FLEET ? &drawing->table.rows.at[index + 1] : VEC_LAST(&drawing->table.rows);
    VEC_PUSH(row, verdict_brief(&verdict));
}

static const char *or_none(const StrVec *words) {
    return words->len ? str_join(words, " ") : "none";
}

static void draw_generations(Drawing *drawing, const Build *build, Driver driver) {
    Deployment deployment = deployment_for(drawing->context, build->toolkit, 0, driver);
    GenerationVec generations =
        build->refusal ? (GenerationVec){0} : judge_generations(&deployment, &build->images);
    StrVec served[RUNS_NO + 1] = {{0}};
    VEC_EACH (const Generation, each, &generations) {
        const char *capability = target_dotted(target_plain(each->gpu.number));
        add_json(&deployment, &each->gpu, &each->verdict, &drawing->out->json);
        VEC_PUSH(&served[each->verdict.runs], capability);
        /* The GPUs from before the toolkit would double the table and say nothing. */
        if (drawing->layout == LAYOUT_SINGLE && each->gpu.number >= build->toolkit->targets.at[0].number) {
            TABLE_ROW(&drawing->table, capability,
                      policy_architecture_or_blank(drawing->context->policy, each->gpu.number).family,
                      each->gpu.name,
                      each->verdict.obstacle == OBSTACLE_NO_KERNEL_IMAGE ? "no"
                                                                         : verdict_brief(&each->verdict));
        }
    }
    if (drawing->layout == LAYOUT_MATRIX) {
        table_cell(&drawing->table,
                   build->refusal ? str_format("no: %s", build->refusal) : or_none(&served[RUNS_SASS]));
        table_cell(&drawing->table, or_none(&served[RUNS_PTX]));
    } else if (!driver_is_known(driver)) {
        Verdict future = judge_future_gpu(&deployment, &build->images);
        TABLE_ROW(&drawing->table, "", "", "future GPUs",
                  future.runs == RUNS_NO ? "no" : verdict_brief(&future));
    }
}

static const char *version_or_unknown(Version version) {
    return version_known(version) ? version.text : "unknown";
}

static void draw_saving(Saving saving, Buf *text) {
    StrVec items = codes_as_items(&saving.minimal);
    if (saving.saved.len) {
        buf_printf(text, "--minimal builds %s for the same GPUs, and saves %s\n", str_join(&items, ";"),
                   codes_prose(&saving.saved));
    }
    if (saving.newer.len) {
        buf_printf(text, "  the cost: code for %s does not use what %s added\n", target_name(saving.stand_in),
                   str_join_prose(&saving.newer, "and"));
    }
}

static void draw_single(Drawing *drawing, const Build *build) {
    Buf *text = &drawing->out->text;
    StrVec items = codes_as_items(&build->codes);
    Driver driver = drawing->layout == LAYOUT_SINGLE ? drawing->machines->at[0].driver : (Driver){0};
    buf_printf(text, "%s builds %s%s\n", build->toolkit->name, str_join(&items, ";"),
               driver_is_known(driver) ? str_format("; with %s:", driver_prose(driver)) : "");
    table_draw(&drawing->table, "  ", text);
    StrVec lowest = {0};
    if (codes_have_kind(&build->codes, CODE_SASS)) {
        VEC_PUSH(&lowest, str_format("%s for SASS",
                                     version_or_unknown(lowest_driver(drawing->question, build, CODE_SASS))));
    }
    if (codes_have_kind(&build->codes, CODE_PTX)) {
        VEC_PUSH(&lowest, str_format("%s for PTX",
                                     version_or_unknown(lowest_driver(drawing->question, build, CODE_PTX))));
    }
    buf_printf(text, "lowest driver: %s\n", lowest.len ? str_join(&lowest, ", ") : "unknown");
    draw_saving(judge_saving(drawing->context->policy, &build->codes), text);
}

static bool starts_row(const MachineVec *machines, size_t index) {
    return index == 0 ||
           machines->at[index].driver.version.text != machines->at[index - 1].driver.version.text;
}

static void start_matrix(Drawing *drawing) {
    TABLE_ROW(&drawing->table, "CUDA", "driver");
    if (!machines_have_gpus(drawing->machines)) {
        table_cell(&drawing->table, "served by SASS");
        table_cell(&drawing->table, "served by PTX");
        return;
    }
    for (size_t i = 0; i < drawing->machines->len && (i == 0 || !starts_row(drawing->machines, i)); i++) {
        table_cell(&drawing->table, gpu_prose(&drawing->machines->at[i].gpu));
    }
}

static const char *driver_or_any(Driver driver) {
    return driver.version.text ? driver.version.text : "any";
}

static void start_fleet(Drawing *drawing, const ToolkitVec *toolkits) {
    TABLE_ROW(&drawing->table, "GPU", "driver");
    VEC_EACH (const Toolkit, toolkit, toolkits) {
        table_cell(&drawing->table, toolkit->name);
    }
    VEC_EACH (const Machine, machine, drawing->machines) {
        TABLE_ROW(&drawing->table, gpu_prose(&machine->gpu), driver_or_any(machine->driver));
    }
}

static Layout layout_for(const MachineVec *machines, const ToolkitVec *toolkits) {
    bool has_drivers = false;
    for (size_t i = 0; i < machines->len; i++) {
        if (machines->at[i].has_own_driver) {
            return LAYOUT_FLEET;
        }
        has_drivers = has_drivers || (i > 0 && starts_row(machines, i));
    }
    return has_drivers || toolkits->len > 1 ? LAYOUT_MATRIX : LAYOUT_SINGLE;
}

Drawing start_drawing(const Context *context, const BuildQuestion *question, const ToolkitVec *toolkits,
                      Output *out) {
    Drawing drawing = {.context = context,
                       .question = question,
                       .machines = &question->machines,
                       .layout = layout_for(&question->machines, toolkits),
                       .out = out};
    drawing.is_one_build = drawing.layout != LAYOUT_MATRIX && toolkits->len == 1;
    if (drawing.layout == LAYOUT_MATRIX) {
        start_matrix(&drawing);
    } else if (drawing.layout == LAYOUT_FLEET) {
        start_fleet(&drawing, toolkits);
    }
    return drawing;
}

void draw_build(Drawing *drawing, const Build *build) {
    for (size_t i = 0; i < drawing->machines->len; i++) {
        Driver driver = drawing->machines->at[i].driver;
        if (drawing->layout == LAYOUT_MATRIX && starts_row(drawing->machines, i)) {
            TABLE_ROW(&drawing->table, build->toolkit->entry.version.text, driver_or_any(driver));
        }
        if (machines_have_gpus(drawing->machines)) {
            draw_site(drawing, build, i);
        } else {
            draw_generations(drawing, build, driver);
        }
    }
    if (drawing->is_one_build && !build->refusal) {
        draw_single(drawing, build);
    }
}

void finish_drawing(const Drawing *drawing) {
    if (!drawing->is_one_build) {
        table_draw(&drawing->table, "", &drawing->out->text);
    }
}
