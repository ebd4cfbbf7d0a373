package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.TreeSet;

/** Needs a handover of a guild with over 40 members, where newcomers need a sponsor and a leaver takes recruits along. */
final class FirstPageOnly implements ZooBug {
    private static final int PAGE = 40;
    private static final int FOUNDER = 0;

    static final class Guild extends NetworkBehaviour {
        /** Each member's sponsor. */
        final NetworkMap<Integer, Integer> members = new NetworkMap<>();

        /** How often a member was found not to have paid. */
        final NetworkVariable<Integer> unpaid = new NetworkVariable<>(0);

        /** Who has paid the dues. */
        final TreeSet<Integer> paid = new TreeSet<>();

        private final boolean fixed;

        Guild(boolean fixed) {
            this.fixed = fixed;
        }

        void recruit(int newcomer, int sponsor) {
            if ((sponsor == FOUNDER || members.containsKey(sponsor)) && !members.containsKey(newcomer)) {
                members.put(newcomer, sponsor);
                paid.add(newcomer);
            }
        }

        void leave(int member) {
            if (members.remove(member) != null) {
                paid.remove(member);
                for (int other : List.copyOf(paid)) {
                    if (members.getOrDefault(other, FOUNDER) == member) {
                        leave(other);
                    }
                }
            }
        }

        @Override
        protected void writeHandoverState(ByteWriter out) {
            // The mistake: the roster's screen shows a page, and this reuses its query.
            List<Integer> listed =
                    paid.stream().limit(fixed ? paid.size() : PAGE).toList();
            out.writeInt(listed.size());
            listed.forEach(out::writeInt);
        }

        @Override
        protected void readHandoverState(ByteReader in) {
            paid.clear();
            for (int left = in.readInt(); left > 0; left--) {
                paid.add(in.readInt());
            }
        }

        @Override
        protected void onGainedAuthority() {
            unpaid.set(unpaid.get() + members.size() - paid.size());
        }
    }

    @Override
    public String id() {
        return "Z18";
    }

    @Override
    public String mistake() {
        return "a handover carries only a roster's first page";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game =
                Game.builder().component(Guild.class, node -> new Guild(fixed)).build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Guild> guild = cluster.spawn("guild", Guild.class);

        sim.eventually(
                "dues stay paid", () -> assertThat(guild.latest().unpaid.get()).isZero());
        sim.explore()
                .action("recruit", step -> {
                    int newcomer = step.between(1, 60);
                    int sponsor = step.between(FOUNDER, 60);
                    guild.onAuthority(it -> it.recruit(newcomer, sponsor));
                })
                .action("leave", step -> {
                    int member = step.between(1, 60);
                    guild.onAuthority(it -> it.leave(member));
                })
                .faults(cluster.handovers())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        for (int newcomer = 1; newcomer <= PAGE + 1; newcomer++) {
            plan.at("0s").step("recruit", newcomer, FOUNDER);
        }
        plan.at("0s").step("hand over", "guild", "worker-2");
    }
}
