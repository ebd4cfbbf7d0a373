package dev.replicheck.specs.builds;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.rpc.Rpc;
import java.util.ArrayList;
import java.util.List;

/** The classes of a game's first build. {@link New} has those of its second, under the same names. */
interface Old {
    enum Kind {
        SWORD,
        SHIELD
    }

    record Stack(Kind kind, int count) {}

    final class Hero extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        @Persist
        final NetworkVariable<Kind> favourite = new NetworkVariable<>(Kind.SHIELD);

        @Persist
        final NetworkMap<Integer, Stack> bag = new NetworkMap<>();

        @Persist
        final NetworkVariable<List<Stack>> belt = new NetworkVariable<>(List.of());

        final DataSet<Integer> pulse = new DataSet<>(0).unreliable();

        final List<Stack> heard = new ArrayList<>();
        final Rpc<Stack> give = Rpc.toAuthority().handle((stack, call) -> bag.put(bag.size(), stack));
        final Rpc<Stack> show = Rpc.toClients().handle((stack, call) -> heard.add(stack));
    }

    Game GAME = Game.of(Hero.class);
}
