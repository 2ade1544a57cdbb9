/* Tables of times that were measured on cards, such as calibration/published.csv. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum { NO_CASE = -1 };

struct table_row {
    struct location at;
    const char *id;
    const char *family;  /* related rows; the operator's name unless the table says more */
    const char *grade;   /* how well its kernel is known */
    const char *soc;     /* as chip_find takes it; NULL if the table does not say */
    const char *project; /* absolute */
    const char *op;
    int case_index;
    int less_case;      /* whose time is subtracted, or NO_CASE */
    double card_us;     /* NaN until it is measured */
    const char *before; /* the row of which it is a changed version, or NULL */
    bool fits;          /* else it is only predicted */

    /* What a calibration finds. Each time is NaN until then. */
    const char *problem; /* why it could not be measured or simulated */
    double before_us, after_us;
    double left_out_us; /* after a fit that did not see its family */
    double roofline_us;
};

/* The folder of the operators that come with optim, and of their published.csv. */
const char *own_project(void);

/* Gives a list of struct table_row. Without `needs_times` any times in it are ignored, and of the
 * rows that name the same calls only the first is kept. */
GArray *time_table_read(const char *path, bool needs_times, GError **err);
/* The rows that have a time, as such a table. */
char *time_table_format(const GArray *rows);

const struct table_row *time_table_find(const GArray *rows, const char *id); /* NULL for none */
/* How far a right model may still miss a row of this grade. */
double grade_doubt(const char *grade);
/* Whether the kernel is known well enough for the row's error to judge the model. */
bool grade_is_firm(const char *grade);
