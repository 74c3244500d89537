/* SIGINT, SIGTERM and SIGHUP end the program from the signal handler. Cancelling through the
 * progress callback would have to wait for a read or for the driver's compiler, which can take
 * seconds. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

void catch_interrupts(void);

/* Names the file that an interrupt must not leave behind, or none if NULL. */
void remove_on_interrupt(const char *path);

#endif
