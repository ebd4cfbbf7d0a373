package dev.replicheck.ci.standard;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Rpc;
import java.util.Collections;
import java.util.List;

/** Two builds of one game, between which nearly all that can change has. */
@SuppressWarnings("SameNameButDifferent") // Builds of one game share their names.
final class HeroBuilds {
    static final int WIDTH = 300;

    static final Game OLD = world().components(Old.Hero.class).build();
    static final Game NEW = world().components(New.Champion.class, New.Quests.class)
            .addTo(New.Champion.class, New.Quests.class)
            .build();

    private HeroBuilds() {}

    /** What a hero does in its own build's way. */
    interface Acts {
        /** Makes one of several writes, on the authority. */
        void write(int which, int number);

        /** Makes one of several calls, on the owner's client. */
        void call(int which, int number);

        /** Sends another hero something by a durable call, on the authority. */
        void give(EntityId to, int number);
    }

    private static Game.Builder world() {
        return Game.builder()
                .tickRate(30)
                .containers(Containers.grid(3, 1, WIDTH / 3f))
                .interest(120, 150);
    }

    private static <T> T oneOf(T[] options, int number) {
        return options[number % options.length];
    }

    interface Old {
        enum Kind {
            SWORD,
            STAFF
        }

        record Stack(int item, int count, Kind kind) {}

        final class Hero extends NetworkBehaviour implements Acts {
            @Persist
            final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

            @Persist
            @VisibleTo(Audience.OWNER)
            final NetworkVariable<Integer> earned = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();

            @Persist
            final NetworkMap<Kind, Integer> skills = new NetworkMap<>();

            @Persist
            final NetworkVariable<Kind> stance = new NetworkVariable<>(Kind.SWORD);

            @Persist
            final NetworkVariable<List<Kind>> belt = new NetworkVariable<>(List.of());

            final NetworkVariable<Stack> hand = new NetworkVariable<>(new Stack(0, 0, Kind.SWORD));
            final DataSet<Float> heading = new DataSet<>(0f).unreliable();

            final Rpc<Stack> cheer = Rpc.toClients().handle((stack, context) -> {});
            final Rpc<Integer> earn = Rpc.toAuthority().handle((coins, context) -> {
                gold.set(gold.get() + coins);
                earned.set(earned.get() + coins);
            });
            final Rpc<Stack> loot = Rpc.toAuthority().handle((stack, context) -> {
                bag.put(stack.item(), stack);
                cheer.call(stack);
            });

            final DurableRpc<Hero, Stack> gift = Rpc.durable(to -> to.loot, (to, stack, call) -> {});

            @Override
            public void give(EntityId to, int number) {
                gift.send(new EntityRef<>(to), new Stack(number % 4, number, oneOf(Kind.values(), number)));
            }

            @Override
            public void write(int which, int number) {
                Kind kind = oneOf(Kind.values(), number);
                switch (which % 8) {
                    case 0 -> bag.put(number % 4, new Stack(number % 4, number, kind));
                    case 1 -> bag.remove(number % 4);
                    case 2 -> skills.put(kind, number);
                    case 3 -> stance.set(kind);
                    case 4 -> belt.set(Collections.nCopies(number % 3, kind));
                    case 5 -> hand.set(new Stack(1, number, kind));
                    case 6 -> heading.set((float) number);
                    default -> skills.clear();
                }
            }

            @Override
            public void call(int which, int number) {
                loot.call(new Stack(which % 4, number, oneOf(Kind.values(), number)));
            }
        }
    }

    interface New {
        enum Kind {
            SWORD,
            BOW,
            @Persist(formerly = "STAFF")
            WAND
        }

        record Stack(int count, int item, Kind kind, int quality) {}

        @SavedAs(value = "Champion", formerly = "Hero")
        final class Champion extends NetworkBehaviour implements Acts {
            @Persist
            final NetworkVariable<Integer> mana = new NetworkVariable<>(10);

            @Persist(formerly = "gold")
            final NetworkVariable<Integer> coins = new NetworkVariable<>(0);

            @Persist
            @VisibleTo(Audience.OWNER)
            final NetworkVariable<Integer> earned = new NetworkVariable<>(0);

            @Persist
            final NetworkMap<Integer, Stack> bag = new NetworkMap<>();

            @Persist
            final NetworkMap<Kind, Integer> skills = new NetworkMap<>();

            @Persist
            final NetworkVariable<Kind> stance = new NetworkVariable<>(Kind.SWORD);

            @Persist
            final NetworkVariable<List<Kind>> belt = new NetworkVariable<>(List.of());

            @Persist
            @VisibleTo(Audience.CHOSEN)
            final NetworkVariable<String> secret = new NetworkVariable<>("");

            final NetworkVariable<Stack> hand = new NetworkVariable<>(new Stack(0, 0, Kind.SWORD, 0));
            final NetworkMap<Integer, Integer> auras = new NetworkMap<>();
            final DataSet<Float> glow = new DataSet<>(0f).unreliable();
            final DataSet<Float> heading = new DataSet<>(0f).unreliable();

            final Rpc<Integer> spark = Rpc.toClients().handle((cost, context) -> {});
            final Rpc<Stack> cheer = Rpc.toClients().handle((stack, context) -> {});
            final Rpc<Integer> cast = Rpc.toAuthority().handle((cost, context) -> {
                mana.set(mana.get() - cost);
                spark.call(cost);
            });
            final Rpc<Integer> earn = Rpc.toAuthority().handle((more, context) -> {
                coins.set(coins.get() + more);
                earned.set(earned.get() + more);
            });
            final Rpc<Stack> loot = Rpc.toAuthority().handle((stack, context) -> {
                bag.put(stack.item(), stack);
                cheer.call(stack);
            });

            final DurableRpc<Champion, Stack> gift = Rpc.durable(to -> to.loot, (to, stack, call) -> {});

            @Override
            public void give(EntityId to, int number) {
                // A bow would wait for this build to come back before the giver heard of it, and a run may end on the
                // old one.
                Kind kind = number % 2 == 0 ? Kind.SWORD : Kind.WAND;
                gift.send(new EntityRef<>(to), new Stack(number, number % 4, kind, number));
            }

            @Override
            public void write(int which, int number) {
                Kind kind = oneOf(Kind.values(), number);
                switch (which % 12) {
                    case 0 -> bag.put(number % 4, new Stack(number, number % 4, kind, 1 + number));
                    case 1 ->
                        bag.computeIfPresent(number % 4, (slot, it) -> new Stack(it.count(), slot, it.kind(), number));
                    case 2 -> skills.put(kind, number);
                    case 3 -> stance.set(kind);
                    case 4 -> belt.set(List.of(kind, oneOf(Kind.values(), number / 3)));
                    case 5 -> hand.set(new Stack(number, 1, kind, number));
                    case 6 -> heading.set((float) number);
                    case 7 -> glow.set(number + 0.5f);
                    case 8 -> auras.put(number % 3, number);
                    case 9 -> entity().get(Quests.class).done.put("quest " + number % 3, number);
                    case 10 -> mana.set(number);
                    default -> {
                        secret.set("word " + number);
                        secret.showTo(List.of(number % 2 == 0 ? "ann" : "di"));
                    }
                }
            }

            @Override
            public void call(int which, int number) {
                if (which % 2 == 0) {
                    cast.call(number);
                } else {
                    loot.call(new Stack(number, which % 4, oneOf(Kind.values(), number), which));
                }
            }
        }

        final class Quests extends NetworkBehaviour {
            @Persist
            final NetworkMap<String, Integer> done = new NetworkMap<>();
        }
    }
}
