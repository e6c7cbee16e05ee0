declare module "jstat" {
  const jStat: {
    binomial: { cdf(successes: number, trials: number, probability: number): number };
    normal: { inv(probability: number, mean: number, deviation: number): number };
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
    normal: { inv(probability: number, mean: number, deviation: number): number };
  };
  export default jStat;
}
