package dev.replicheck.ci.bench;

/** The standard cluster's time with every invariant on, over its time with no checker attached. */
final class CheckerCost implements Benchmark {
    private static final int RUNS = 10;

    @Override
    public String name() {
        return "checker-cost";
    }

    @Override
    public double ratio() throws Exception {
        StandardRuns.warmUp();
        StandardRuns unchecked = new StandardRuns(false, 1);
        StandardRuns checked = new StandardRuns();
        return Race.speedRatio("runs", () -> unchecked.run(RUNS), () -> checked.run(RUNS));
    }
}
