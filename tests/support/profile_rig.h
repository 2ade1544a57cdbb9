/* Small profiler files, with the quirks of real ones, and what optim makes of them. */
#pragma once

#include "card/profiler/bottleneck.h"
#include "tests/support/playground.h"

#define EPOCH "1790000000000" /* before three more digits, a start that a double cannot hold */
#define DETAILS                                                                                    \
    "Step Id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Dim,"          \
    "Input Shapes,aic_mac_ratio,aiv_vec_ratio,aiv_scalar_ratio,aiv_mte2_ratio,aiv_mte3_ratio\r\n"
#define SUMMARY                                                                                    \
    "Device_id,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),Block Num\n"
#define STATISTIC "Model Name,OP Type,Core Type,Count,Total Time(us),Max Time(us),Ratio(%)\n"
#define BASIC_INFO                                                                                 \
    "Op Name,Op Type,Task Duration(us),Block Dim,Device Id,Pid,Current Freq,Rated Freq,\n"
#define PIPES                                                                                      \
    "block_id,sub_block_id,aic_time(us),aic_cube_ratio,aiv_time(us),aiv_vec_ratio,"                \
    "aiv_scalar_ratio,aiv_mte2_ratio,aiv_mte3_ratio,\n"
#define CONFLICTS                                                                                  \
    "block_id,sub_block_id,aic_time(us),aiv_time(us),aiv_vec_bankgroup_cflt_ratio,"                \
    "aiv_vec_bank_cflt_ratio,\n"

struct card_profile must_read_profile(const char *path);
/* "launches sum union" */
const char *profile_figures(const struct card_profile *profile);
