package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;

/** Needs seven right talks in a row, each one of eight, then a claim, a handover and another claim. */
@SuppressWarnings("EnumOrdinal") // the constants are declared in the order in which they are used
final class QuestChain implements ZooBug {
    enum Stage {
        RUMOUR,
        MAP,
        FERRY,
        CAMP,
        GATE,
        CRYPT,
        BOSS,
        DONE
    }

    private static final List<Integer> WHO_KNOWS = List.of(3, 6, 1, 4, 7, 2, 5);

    static final class Quest extends NetworkBehaviour {
        final NetworkVariable<Stage> stage = new NetworkVariable<>(Stage.RUMOUR);
        final NetworkVariable<Integer> rewards = new NetworkVariable<>(0);

        private final boolean fixed;
        private boolean claimed;

        Quest(boolean fixed) {
            this.fixed = fixed;
        }

        void talkTo(int villager) {
            int reached = stage.get().ordinal();
            if (stage.get() != Stage.DONE) {
                stage.set(WHO_KNOWS.get(reached) == villager ? Stage.values()[reached + 1] : Stage.RUMOUR);
            }
        }

        void claim() {
            // The mistake: the plain field stays behind in a handover.
            if (stage.get() == Stage.DONE && !(fixed ? rewards.get() > 0 : claimed)) {
                claimed = true;
                rewards.set(rewards.get() + 1);
            }
        }
    }

    @Override
    public String id() {
        return "Z16";
    }

    @Override
    public String mistake() {
        return "a long quest's reward is noted in a plain field";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game =
                Game.builder().component(Quest.class, node -> new Quest(fixed)).build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Quest> quest = cluster.spawn("quest", Quest.class);

        sim.eventually(
                "the quest pays once",
                () -> assertThat(quest.latest().rewards.get()).isLessThan(2));
        sim.explore()
                .action("talk", integers().between(0, 7), villager -> quest.onAuthority(it -> it.talkTo(villager)))
                .weight(4)
                .action("claim", () -> quest.onAuthority(Quest::claim))
                .faults(cluster.handovers())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        WHO_KNOWS.forEach(villager -> plan.at("0s").step("talk", villager));
        plan.at("0s").step("claim");
        plan.at("0s").step("hand over", "quest", "worker-2");
        plan.at("1s").step("claim");
    }
}
