export const BENCH_SETTING = 'quipu.bench';
