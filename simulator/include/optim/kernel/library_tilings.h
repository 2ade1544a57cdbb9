/* The tiling structs of the library's functions, which a host fills and a kernel passes on. Their
 * fields are listed once, for C, for kernels and for the host's classes. C and C++. */
#pragma once

#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

/* In the lists, U(name) is a uint32_t, I(name) an int32_t, and F(type, name) any other. */
/* clang-format off */
#define OPTIM_TILINGS(X)                                                                           \
    X(SoftMaxTiling) X(LogSoftMaxTiling) X(RmsNormTiling) X(LayerNormTiling)                       \
    X(LayerNormSeparateTiling) X(LayerNormGradTiling) X(LayerNormGradBetaTiling) X(DeepNormTiling) \
    X(GroupNormTiling) X(BatchNormTiling) X(PadTiling) X(UnPadTiling) X(TopkTiling)                \
    X(ConfusionTransposeTiling) X(TCubeTiling)

#define OPTIM_FIELDS_SoftMaxTiling(U, I, F)                                                        \
    U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK)             \
    U(splitSize) U(reduceM) U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize)           \
    U(tailReduceSize)
#define OPTIM_FIELDS_LogSoftMaxTiling OPTIM_FIELDS_SoftMaxTiling

#define OPTIM_FIELDS_OF_SHAPE(U) U(bLength) U(sLength) U(hLength) U(originalHLength)
#define OPTIM_FIELDS_OF_MEAN(U) U(meanTmpTensorPos) U(meanTmpTensorSize)
#define OPTIM_FIELDS_OF_ROUNDS(U)                                                                  \
    U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize)                   \
    U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize)    \
    U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos)

#define OPTIM_FIELDS_RmsNormTiling(U, I, F)                                                        \
    OPTIM_FIELDS_OF_SHAPE(U) F(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength)        \
    U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)

#define OPTIM_FIELDS_LayerNormTiling(U, I, F)                                                      \
    OPTIM_FIELDS_OF_SHAPE(U) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf)                        \
    OPTIM_FIELDS_OF_MEAN(U) OPTIM_FIELDS_OF_ROUNDS(U) U(bshCurLength) U(bsCurLength)               \
    F(float, lastDimValueBack)
#define OPTIM_FIELDS_DeepNormTiling OPTIM_FIELDS_LayerNormTiling

#define OPTIM_FIELDS_LayerNormSeparateTiling(U, I, F)                                              \
    U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec)    \
    U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) OPTIM_FIELDS_OF_ROUNDS(U) U(arCurLength)        \
    U(aCurLength) F(float, rValueBack)

#define OPTIM_FIELDS_LayerNormGradTiling(U, I, F)                                                  \
    U(stackBufferSize) OPTIM_FIELDS_OF_SHAPE(U) U(oneCalSize) U(nohCalSize) U(loopNum) U(tailSize) \
    U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) U(pdVarTensorSize)     \
    U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos)           \
    U(x2TensorSize) U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize)                \
    U(tmpTensor1Pos) U(tmpTensor1Size) U(tmpTensor2Pos) U(tmpTensor2Size) U(lastDimValueBack)      \
    U(lastDimValueBackMulTwo)

#define OPTIM_FIELDS_LayerNormGradBetaTiling(U, I, F)                                              \
    U(stackBufferSize) OPTIM_FIELDS_OF_SHAPE(U) U(bshLength) U(bsLength) U(oneCalSize)             \
    U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) U(bshCurLength)  \
    U(bsCurLength) U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos)               \
    U(resForGammaTmpTensorPos) U(reserved)

#define OPTIM_FIELDS_GroupNormTiling(U, I, F)                                                      \
    U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize)          \
    U(numberOfTmpBuf) OPTIM_FIELDS_OF_MEAN(U) OPTIM_FIELDS_OF_ROUNDS(U) U(bshCurLength)            \
    U(bsCurLength) F(float, factor) F(bool, smallShape)

#define OPTIM_FIELDS_BatchNormTiling(U, I, F)                                                      \
    U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize)    \
    U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound)        \
    U(inputTailSize) U(inputTailPos) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength)          \
    U(shCurLength) F(float, firstDimValueBack) U(castHalfRepStride) U(shCurLengthBlockNum)         \
    U(castHalfOutRepStride)

#define OPTIM_FIELDS_OF_PADDING(U)                                                                 \
    U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) U(widthFractal)   \
    U(widthFractalTail)
#define OPTIM_FIELDS_UnPadTiling(U, I, F) U(srcHeight) U(srcWidth) OPTIM_FIELDS_OF_PADDING(U)
#define OPTIM_FIELDS_PadTiling(U, I, F)                                                            \
    U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow)               \
    U(heightTiling) U(heightFractal) U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset)     \
    OPTIM_FIELDS_OF_PADDING(U) U(widthFractalTailAlingned) U(brcbTiling) U(brcbFractal)            \
    U(brcbFractalTail) U(maxRepeatTimes) U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail)     \
    U(brcbFractalTailRepeatTimes) U(brcbFractalTailRepeatTimesTail) U(reserved)

#define OPTIM_FIELDS_TopkTiling(U, I, F)                                                           \
    I(tmpLocalSize) I(allDataSize) I(innerDataSize) U(sortRepeat) I(mrgSortRepeat)                 \
    I(kAlignFourBytes) I(kAlignTwoBytes) I(maskOffset) I(maskVreducev2FourBytes)                   \
    I(maskVreducev2TwoBytes) I(mrgSortSrc1offset) I(mrgSortSrc2offset) I(mrgSortSrc3offset)        \
    I(mrgSortTwoQueueSrc1Offset) I(mrgFourQueueTailPara1) I(mrgFourQueueTailPara2)                 \
    I(srcIndexOffset) U(copyUbToUbBlockCount) I(topkMrgSrc1MaskSizeOffset)                         \
    I(topkNSmallSrcIndexOffset) U(vreduceValMask0) U(vreduceValMask1) U(vreduceIdxMask0)           \
    U(vreduceIdxMask1) F(uint16_t, vreducehalfValMask0) F(uint16_t, vreducehalfValMask1)           \
    F(uint16_t, vreducehalfValMask2) F(uint16_t, vreducehalfValMask3)                              \
    F(uint16_t, vreducehalfValMask4) F(uint16_t, vreducehalfValMask5)                              \
    F(uint16_t, vreducehalfValMask6) F(uint16_t, vreducehalfValMask7)

#define OPTIM_FIELDS_ConfusionTransposeTiling(U, I, F)                                             \
    U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8)      \
    U(param9) U(param10) U(param11) U(param12) U(param13) U(param14) U(param15) U(param16)         \
    U(param17)

/* Nothing here uses the cube, but vector operators often mention its tiling. */
#define OPTIM_FIELDS_TCubeTiling(U, I, F)                                                          \
    I(usedCoreNum) I(M) I(N) I(Ka) I(Kb) I(singleCoreM) I(singleCoreN) I(singleCoreK) I(baseM)     \
    I(baseN) I(baseK) I(depthA1) I(depthB1) I(stepM) I(stepN) I(isBias) I(transLength)             \
    I(iterateOrder) I(shareMode) I(shareL1Size) I(shareL0CSize) I(shareUbSize) I(batchM) I(batchN) \
    I(singleBatchM) I(singleBatchN) I(stepKa) I(stepKb) I(depthAL1CacheUB) I(depthBL1CacheUB)      \
    I(dbL0A) I(dbL0B) I(dbL0C) I(ALayoutInfoB) I(ALayoutInfoS) I(ALayoutInfoN) I(ALayoutInfoG)     \
    I(ALayoutInfoD) I(BLayoutInfoB) I(BLayoutInfoS) I(BLayoutInfoN) I(BLayoutInfoG)                \
    I(BLayoutInfoD) I(CLayoutInfoB) I(CLayoutInfoS1) I(CLayoutInfoN) I(CLayoutInfoG)               \
    I(CLayoutInfoS2) I(BatchNum) I(mxTypePara)
/* clang-format on */

#ifdef __cplusplus
#define OPTIM_TILING_FIELD(type, name) type name = 0;
/* How C and C++ both call such a struct. */
#define OPTIM_TILING(name) AscendC::tiling::name
#else
#define OPTIM_TILING_FIELD(type, name) type name;
#define OPTIM_TILING(name) struct name
#endif
#define OPTIM_TILING_UNSIGNED(name) OPTIM_TILING_FIELD(uint32_t, name)
#define OPTIM_TILING_SIGNED(name) OPTIM_TILING_FIELD(int32_t, name)
#define OPTIM_TILING_STRUCT(name)                                                                  \
    struct name {                                                                                  \
        OPTIM_FIELDS_##name(OPTIM_TILING_UNSIGNED, OPTIM_TILING_SIGNED, OPTIM_TILING_FIELD)        \
    };

#ifdef __cplusplus
namespace AscendC
{
namespace tiling
{
OPTIM_TILINGS(OPTIM_TILING_STRUCT)
}

/* Hosts and kernels both name these. */
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class ReducePattern : uint32_t { AR, RA };
} // namespace AscendC
#else
OPTIM_TILINGS(OPTIM_TILING_STRUCT)
#endif
