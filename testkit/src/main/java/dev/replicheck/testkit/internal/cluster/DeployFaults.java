package dev.replicheck.testkit.internal.cluster;

import static dev.replicheck.testkit.internal.explore.FaultKinds.builtIn;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Game;
import dev.replicheck.testkit.Fault;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.internal.explore.FaultCost;
import dev.replicheck.testkit.internal.plan.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Deploys as drawn faults. Like handovers and scaling, they are part of a cluster's life, and may lose nothing. */
final class DeployFaults {
    private static final List<String> ORDERS = List.of("coordinator first", "workers first");

    private DeployFaults() {}

    static Fault of(Builds builds, Deploys deploys, List<Game> others) {
        List<Game> all = Stream.concat(Stream.of(builds.current()), others.stream())
                .map(builds::add)
                .distinct()
                .toList();
        Fault rollOut = builtIn("roll out", ofSeconds(5), FaultCost.NONE, step -> {
            Game build = step.pick(allBut(all, builds.current()), builds::nameOf);
            String order = step.pick(ORDERS);
            Duration pause = step.duration(ofMillis(1), ofSeconds(2));
            List<NodeHandle<?>> nodes = new ArrayList<>(within(step, deploys.servers()));
            step.assume(!nodes.isEmpty());
            if (!order.equals(ORDERS.get(0))) {
                Collections.reverse(nodes);
            }
            step.describe("roll out " + builds.nameOf(build) + ", " + order + ", with " + Times.exact(pause.toNanos())
                    + " between nodes");
            deploys.rollOut(build, nodes, pause.toNanos());
        });
        Fault upgrade = builtIn("upgrade", ofSeconds(3), FaultCost.NONE, step -> {
            step.assume(deploys.isIdle());
            NodeHandle<?> node = step.pick(within(step, deploys.servers()));
            Game build = step.pick(allBut(all, node.build()), builds::nameOf);
            step.describe("move " + node + " to " + builds.nameOf(build));
            node.upgrade(build);
        });
        return rollOut.and(upgrade);
    }

    private static List<NodeHandle<?>> within(Step step, List<NodeHandle<?>> nodes) {
        return nodes.stream().filter(it -> step.mayStrike(it.host())).toList();
    }

    /** With only one build, a deploy is a restart. */
    private static List<Game> allBut(List<Game> builds, Game present) {
        return builds.stream().filter(it -> it != present || builds.size() == 1).toList();
    }
}
