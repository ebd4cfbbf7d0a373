package dev.replicheck.specs.zoo.rare;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Worker;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Needs one player to join and another to leave while the lobby is frozen in a handover. */
final class LazyRoster implements ZooBug {
    static final class Lobby extends NetworkBehaviour {
        final NetworkMap<String, Boolean> roster = new NetworkMap<>();

        private final boolean fixed;

        Lobby(boolean fixed) {
            this.fixed = fixed;
        }

        @Override
        protected void onGainedAuthority() {
            List<String> players = worker().players();
            // The mistake: as many players as before are taken to be the same players.
            if (fixed || players.size() != roster.size()) {
                roster.clear();
                players.forEach(player -> roster.put(player, true));
            }
        }

        /** Unlike a listener that the lobby adds itself, the worker's has nobody to tell while the lobby is frozen. */
        static void listenOn(WorkerNode worker) {
            worker.onPlayer(event -> worker.all(Lobby.class).stream()
                    .filter(Lobby::hasAuthority)
                    .forEach(lobby -> lobby.onPlayer(event)));
        }

        private void onPlayer(PlayerEvent event) {
            if (event.kind() == PlayerEvent.Kind.LEFT) {
                roster.remove(event.player());
            } else {
                roster.put(event.player(), true);
            }
        }
    }

    @Override
    public String id() {
        return "Z12";
    }

    @Override
    public String mistake() {
        return "a roster is rebuilt only if its size is off";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Game game = Game.builder()
                .component(Lobby.class, node -> new Lobby(fixed))
                .onWorkerStart(Lobby::listenOn)
                .build();
        Cluster cluster = Cluster.of(game).workers(2).start(sim);
        Replicas<Lobby> lobby = cluster.spawn("lobby", Lobby.class);
        sim.always("the roster lists the players", () -> {
            if (lobby.hasAuthority()) {
                Worker authority = lobby.authority();
                Set<String> listed = lobby.on(authority).roster.keySet();
                List<String> players = authority.node().players();
                if (listed.size() != players.size() || !listed.containsAll(players)) {
                    assertThat(new TreeSet<>(listed)).containsExactlyElementsOf(players);
                }
            }
        });

        sim.explore()
                .faults(cluster.handovers(), cluster.joins(), Faults.resets().on("worker-*"))
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        plan.at("4ms").step("hand over", "lobby", "worker-2");
        plan.at("4ms").step("join", "guest-1");
        plan.at("13ms").step("join", "guest-2");
        plan.at("13ms").step("leave", "guest-1");
    }
}
