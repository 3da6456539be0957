#include "verdict/verdict.h"

Request request_for(const Context *context, const Toolkit *toolkit) {
    return (Request){.rules = context->rules,
                     .toolkit = toolkit,
                     .platform = context->platform,
                     .unsupported = context->unsupported,
                     .ptx = context->ptx,
                     .native_fallback = context->native_fallback,
                     .choices.minimal = context->minimal};
}

Deployment deployment_for(const Context *context, const Toolkit *toolkit, int gpu, Driver driver) {
    return (Deployment){context->rules, context->platform, toolkit, gpu, driver};
}
