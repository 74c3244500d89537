/* The usable devices of all platforms, best first. */
#ifndef VC_DEVICE_CATALOGUE_H
#define VC_DEVICE_CATALOGUE_H

#include "device/limits.h"
#include "device/opencl.h"
#include "device/pocl_cache.h"

enum { VC_NAME_BYTES = 256, VC_MAX_DEVICES = 64 };

typedef struct vc_description {
    cl_platform_id platform_id;
    cl_device_id id;
    char name[VC_NAME_BYTES], vendor[VC_NAME_BYTES], platform[VC_NAME_BYTES];
    char version[VC_NAME_BYTES], driver[VC_NAME_BYTES];
    char board_name[VC_NAME_BYTES];     /* AMD's name for the card, where `name` is the chip's */
    char cache_folder[VC_FOLDER_BYTES]; /* PoCL's; empty for other drivers */
    bool is_pocl;                       /* on the CPU */
    bool is_integrated;                 /* shares the host's memory */
    vc_limits limits;
} vc_description;

typedef struct vc_catalogue {
    bool has_loader;
    int count;
    vc_description devices[VC_MAX_DEVICES];
    char notes[4096];                       /* a line for each problem, with its remedy */
    char cache_fault[VC_CACHE_FAULT_BYTES]; /* why PoCL cannot use its cache; empty if it can */
} vc_catalogue;

/* A platform or device that does not answer is noted, and hides no other. */
void vc_discover(vc_catalogue *catalogue);

#endif
