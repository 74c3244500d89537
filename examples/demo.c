/* The mutual information of two correlated Gaussians, estimated and in closed form. */
#include "gaussian.h"

#include <stdio.h>
#include <vicinal.h>

enum { ROWS = 200000 };

int main(void) {
    const double correlation = 0.8;
    static double table[ROWS * 2];
    fill_gaussian(table, ROWS, 2, correlation);
    vicinal_array x = column_of(table, ROWS, 2, 0);
    vicinal_array y = column_of(table, ROWS, 2, 1);

    vicinal_context *context = vicinal_create();
    vicinal_report report = {.size = sizeof report};
    double estimate = 0;
    vicinal_status status =
        vicinal_mutual_information(context, &x, &y, NULL, NULL, &estimate, NULL);
    if (status == VICINAL_OK)
        status = vicinal_last_report(context, &report);

    if (status == VICINAL_OK) {
        printf("Mutual information of %d Gaussian pairs with correlation %g\n", ROWS, correlation);
        printf("  estimate    %.4f nats\n", estimate);
        printf("  true value  %.4f nats\n", -0.5 * log(1 - correlation * correlation));
        printf("  device      %s (%s)\n", report.device_name, report.device_reason);
    } else {
        fprintf(stderr, "%s\n", vicinal_error(context));
    }
    vicinal_destroy(context);
    return status != VICINAL_OK;
}
