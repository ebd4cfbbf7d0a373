package dev.replicheck.ci.bench;

/** The time of the standard cluster with ten times the entities and writes, over that of the standard. */
final class ScaleTenfold implements Benchmark {
    @Override
    public String name() {
        return "scale-10x";
    }

    @Override
    public double ratio() throws Exception {
        StandardRuns.warmUp();
        StandardRuns standard = new StandardRuns();
        StandardRuns tenfold = new StandardRuns(true, 10);
        return Race.speedRatio("runs", () -> standard.run(10), () -> tenfold.run(2));
    }
}
