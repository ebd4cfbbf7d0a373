package dev.replicheck.specs.zoo;

import static dev.replicheck.testkit.Faults.partitions;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.GameNode;
import dev.replicheck.testkit.cluster.Replicas;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The "first" entry of a map picks the party's leader. Maps have no order, so copies disagree. */
public final class FirstEntryLeads implements ZooBug {
    abstract static class Party extends NetworkBehaviour {
        /** Each member's place in the order of joining. */
        final NetworkMap<String, Integer> members = new NetworkMap<>();

        final void recruit(String name) {
            members.putIfAbsent(name, members.size());
        }

        abstract Optional<String> leader();
    }

    static final class Wrong extends Party {
        @Override
        Optional<String> leader() {
            return members.keySet().stream().findFirst();
        }
    }

    static final class Right extends Party {
        @Override
        Optional<String> leader() {
            return members.entrySet().stream().min(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
        }
    }

    private static final Game GAME = Game.of(Wrong.class, Right.class);
    private static final List<String> HEROES = List.of("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel");

    @Override
    public String id() {
        return "Z10";
    }

    @Override
    public String mistake() {
        return "the first entry of a map picks the leader";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Class<? extends Party> type = fixed ? Right.class : Wrong.class;
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice", "bob").start(sim);
        Replicas<Party> party = cluster.spawn("party", type).as(Party.class);

        sim.eventually("everyone has the same leader", () -> {
            Optional<String> leader = party.on(party.authority()).leader();
            for (GameNode holder : party.holders()) {
                assertThat(party.on(holder).leader())
                        .as("the leader on %s", holder.name())
                        .isEqualTo(leader);
            }
        });
        sim.explore()
                .action("recruit", () -> HEROES, name -> party.onAuthority(it -> it.recruit(name)))
                .faults(cluster.handovers(), cluster.joins(), partitions())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.noise("map order on worker-1", 0);
        plan.at("0s").step("recruit", "Ash");
        plan.at("0s").step("recruit", "Birch");
    }
}
