#include "base/base.h"

#include <string.h>

enum { MOST_DIGITS = 6, BEYOND_ANY_PART = 1000000 };

Version version_leading(const char *text) {
    Version version = {0};
    const char *end = text;
    for (const char *at = text; version.count < VERSION_PARTS; at = end + 1) {
        size_t digits = strspn(at, "0123456789");
        if (digits == 0 || digits > MOST_DIGITS) {
            break;
        }
        for (end = at; end < at + digits; end++) {
            version.part[version.count] = version.part[version.count] * 10 + (*end - '0');
        }
        version.count++;
        if (*end != '.') {
            break;
        }
    }
    version.text = version.count ? str_copy(text, (size_t)(end - text)) : NULL;
    return version;
}

bool version_parse(const char *text, Version *version) {
    Version leading = version_leading(text);
    if (!leading.text || !str_equal(leading.text, text)) {
        return false;
    }
    *version = leading;
    return true;
}

Version version_make(int major, int minor) {
    return (Version){{major, minor}, 2, str_format("%d.%d", major, minor)};
}

Version version_of_number(int number) {
    return (Version){{number}, 1, NULL};
}

bool version_known(Version version) {
    return version.count > 0;
}

static int compare_parts(Version a, Version b, int count) {
    for (int i = 0; i < count; i++) {
        if (a.part[i] != b.part[i]) {
            return a.part[i] < b.part[i] ? -1 : 1;
        }
    }
    return 0;
}

int version_compare(Version a, Version b) {
    return compare_parts(a, b, VERSION_PARTS);
}

int version_order(const void *a, const void *b) {
    return version_compare(*(const Version *)a, *(const Version *)b);
}

Version version_newest_of(Version version) {
    if (version.count == 1) {
        version.part[1] = BEYOND_ANY_PART;
    }
    return version;
}

bool range_parse(const char *text, Range *range) {
    *range = (Range){0};
    const char *dots = strstr(text, "..");
    if (!dots) {
        bool is_version = version_parse(text, &range->low);
        range->high = range->low;
        return is_version;
    }
    const char *low = str_trim(str_copy(text, (size_t)(dots - text)));
    const char *high = str_trim(dots + 2);
    if ((*low && !version_parse(low, &range->low)) || (*high && !version_parse(high, &range->high))) {
        return false;
    }
    return range_known(*range) && range_holds(*range, range->low);
}

bool range_known(Range range) {
    return version_known(range.low) || version_known(range.high);
}

bool range_holds(Range range, Version version) {
    return compare_parts(version, range.low, range.low.count) >= 0 &&
           compare_parts(version, range.high, range.high.count) <= 0;
}

bool ranges_hold(const RangeVec *ranges, Version version) {
    VEC_EACH (const Range, range, ranges) {
        if (range_holds(*range, version)) {
            return true;
        }
    }
    return false;
}

const char *range_prose(Range range) {
    if (!version_known(range.low)) {
        return version_known(range.high) ? str_format("up to %s", range.high.text) : "unknown";
    }
    if (!version_known(range.high)) {
        return str_format("%s or newer", range.low.text);
    }
    if (version_compare(range.low, range.high) == 0) {
        return range.low.text;
    }
    return str_format("%s to %s", range.low.text, range.high.text);
}
