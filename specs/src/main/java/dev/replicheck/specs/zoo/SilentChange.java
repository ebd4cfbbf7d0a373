package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.NetworkSerializable;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;

/** A stack's count is changed in place with no {@code setDirty}, so only the authority ever sees it. */
public final class SilentChange implements ZooBug {
    static final class Stack implements NetworkSerializable {
        int count;

        @Override
        public void write(ByteWriter out) {
            out.writeInt(count);
        }

        @Override
        public void read(ByteReader in) {
            count = in.readInt();
        }

        @Override
        public String toString() {
            return count + " ore";
        }
    }

    static class Wrong extends NetworkBehaviour {
        final NetworkMap<Integer, Stack> slots = new NetworkMap<>();

        void mine(int slot) {
            Stack stack = slots.get(slot);
            if (stack == null) {
                stack = new Stack();
                stack.count = 1;
                slots.put(slot, stack);
            } else {
                stack.count++;
            }
        }
    }

    static final class Right extends Wrong {
        @Override
        void mine(int slot) {
            super.mine(slot);
            slots.setDirty(slot);
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);

    @Override
    public String id() {
        return "Z5";
    }

    @Override
    public String mistake() {
        return "a count is changed in place, with no setDirty";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Wrong> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Replicas<Wrong> cart = cluster.spawn("cart", type).as(Wrong.class);

        // The built-in invariants are the whole spec.
        sim.explore()
                .action("mine into slot", integers().between(0, 3), slot -> cart.onAuthority(it -> it.mine(slot)))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("0s").step("mine into slot", 0);
        plan.at("100ms").step("mine into slot", 0);
    }
}
