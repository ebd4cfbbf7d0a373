package dev.replicheck.specs.builds;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import java.util.ArrayList;
import java.util.List;

/** The second build: it adds fields, a record component, a constant, RPCs and a component, and reorders a record. */
interface New {
    enum Kind {
        SWORD,
        SHIELD,
        WAND
    }

    record Stack(int count, Kind kind, int wear) {}

    final class Hero extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        @Persist
        final NetworkVariable<Kind> favourite = new NetworkVariable<>(Kind.SHIELD);

        @Persist
        final NetworkMap<Integer, Stack> bag = new NetworkMap<>();

        @Persist
        final NetworkVariable<List<Stack>> belt = new NetworkVariable<>(List.of());

        @Persist
        @VisibleTo(Audience.OWNER)
        final NetworkVariable<String> diary = new NetworkVariable<>("");

        @VisibleTo(Audience.WORKERS)
        final NetworkVariable<Integer> cheatScore = new NetworkVariable<>(0);

        final DataSet<Integer> breath = new DataSet<>(0).unreliable();
        final DataSet<Integer> pulse = new DataSet<>(0).unreliable();

        final List<Stack> heard = new ArrayList<>();
        final Rpc<Integer> earn = Rpc.toAuthority().handle((coins, call) -> gold.set(gold.get() + coins));
        final Rpc<Stack> give = Rpc.toAuthority().handle((stack, call) -> bag.put(bag.size(), stack));
        final Rpc0 cheer = Rpc.toClients().handle(call -> heard.clear());
        final Rpc<Stack> show = Rpc.toClients().handle((stack, call) -> heard.add(stack));
    }

    final class Quests extends NetworkBehaviour {
        @Persist
        final NetworkMap<String, Integer> progress = new NetworkMap<>();

        int cursor;

        @Override
        protected void writeHandoverState(ByteWriter out) {
            out.writeInt(cursor);
        }

        @Override
        protected void readHandoverState(ByteReader in) {
            cursor = in.readInt();
        }
    }

    final class Pet extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    Game GAME = Game.builder()
            .components(Hero.class, Quests.class, Pet.class)
            .addTo(Hero.class, Quests.class)
            .build();
}
