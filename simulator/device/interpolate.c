/* BilinearInterpolation, as the instructions that it is made of on the card. The work tensor gets
 * the gathered blocks, and behind them a block for each weight. */
#include "simulator/device/hollow.h"
#include "simulator/device/repeat.h"
#include "simulator/device/sync.h"

enum { LANES = REPEAT_BYTES / 2 };

static void issue(struct optim_vector call, struct optim_repeats repeats)
{
    call.to_dtype = call.from_dtype = OPTIM_FLOAT16;
    repeats.sets_mask = true;
    repeat_issue(&call, &repeats);
}

static void weigh_blocks(const struct optim_interpolation *call, uint32_t repeats)
{
    const struct optim_strides dense = {1, REPEAT_BLOCKS}, same_block = {0, 1};
    struct optim_local weights = vector_view(call->work, repeats * REPEAT_BYTES);

    gather_blocks(&(struct optim_vector){OPTIM_OP_Gather,
                                         OPTIM_FLOAT16,
                                         OPTIM_FLOAT16,
                                         call->work,
                                         {call->from},
                                         .selector = call->offsets},
                  &(struct optim_repeats){.asked = repeats, .strides = {dense}});
    broadcast_blocks(&weights, call->weights, OPTIM_FLOAT16,
                     call->weights->bytes / 2 / REPEAT_BLOCKS, dense);
    sync_drain_vector();
    issue((struct optim_vector){OPTIM_OP_Mul, .to = call->work, .from = {&weights, call->work}},
          (struct optim_repeats){
              .mask = {NULL, LANES},
              .asked = repeats,
              .strides = {dense, call->weighs_blocks ? dense : same_block, dense}});
    sync_drain_vector();
}

void optim_interpolate(const struct optim_interpolation *call, struct optim_site site)
{
    const struct optim_strides dense = {1, REPEAT_BLOCKS}, in_place = {1, 0};

    core_enter("BilinearInterpolation", site);
    hollow_go_blind();
    vector_forget_mask();

    uint32_t repeats = (uint32_t)narrow_repeats((int64_t)call->terms * call->rows);

    if (repeats == 0)
        return;
    weigh_blocks(call, repeats);
    for (uint32_t row = 0; row < call->rows; row++) {
        struct optim_local sum = vector_view(call->work, row * call->terms * REPEAT_BYTES);
        struct optim_local rest = vector_view(&sum, REPEAT_BYTES);

        issue((struct optim_vector){OPTIM_OP_Add, .to = &sum, .from = {&rest, &sum}},
              (struct optim_repeats){.mask = call->mask,
                                     .asked = call->terms - 1,
                                     .strides = {in_place, dense, in_place}});
    }
    sync_drain_vector();
    issue((struct optim_vector){OPTIM_OP_Adds, .to = call->to, .from = {call->work}},
          (struct optim_repeats){
              .mask = call->mask,
              .asked = call->rows,
              .strides = {{call->block_stride, call->row_elements * 2 / BLOCK_BYTES},
                          {1, call->terms * REPEAT_BLOCKS}},
              .limits = {UINT16_MAX, UINT8_MAX}});
}
