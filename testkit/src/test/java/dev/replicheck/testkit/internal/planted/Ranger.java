package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A correct behaviour that uses every kind of field, call and hook. */
final class Ranger extends NetworkBehaviour {
    /** The data sets, which only a chunk can have. */
    static final class Signal extends ReplicaChunk {
        final DataSet<Float> strength = new DataSet<>(0f).unreliable();
        final DataSet<Double> bearing = new DataSet<>(100.3).quantised(50, 150, 12);
        final DataSet<Vec3> aim = new DataSet<>(Vec3.ZERO).quantised(-20, 180, 8);
        final DataSet<Float> noise = new DataSet<>(1f).quantised(1, 9, 16);
        final DataSet<Vec3> camp = new DataSet<>(Vec3.ZERO).unreliable().throttled(30);

        @Persist(optional = true)
        final DataSet<Float> charge = new DataSet<>(10f).throttled(5);

        final Rpc0 ping = Rpc.toAuthority().fromAnyClient().handle(context -> {});
    }

    static final class Radio extends Component implements NetBindable {
        Signal signal = new Signal();

        @Override
        public ReplicaChunk getNetworkBinding() {
            return signal;
        }

        @Override
        public void setNetworkBinding(ReplicaChunk chunk) {
            signal = (Signal) chunk;
        }

        @Override
        public void unbindFromNetwork() {}
    }

    /** Every way to write. */
    static final List<Consumer<Ranger>> WRITES = List.of(
            it -> it.repack(0),
            it -> it.repack(1),
            it -> it.repack(2),
            it -> {
                it.pack.clear();
                it.pack.add(1, new byte[1]);
            },
            it -> it.pack.putAll(Map.of(0, new byte[1], 3, new byte[] {2})),
            it -> it.pack.remove(0, new byte[] {2}),
            it -> it.pack.replace(1, new byte[1], new byte[] {1}),
            it -> {
                it.pack.put(4, new byte[] {2});
                it.badge.set(it.pack.remove(4));
            },
            it -> {
                it.pack.put(6, new byte[] {2});
                it.badge.set(it.pack.put(6, new byte[] {3}));
                it.pack.setDirty(6);
                it.pack.remove(6, new byte[] {3});
                it.pack.add(6, new byte[1]);
            },
            it -> {
                it.orders.set("halt:now");
                it.orders.set(it.orders.get().split(":", -1)[1]);
            },
            it -> {
                it.badge.get()[0]++;
                it.badge.setDirty();
                it.badge.set(new byte[] {9});
            },
            it -> it.notes.trySet("day " + it.notes.size(), "rain ".repeat(it.notes.size())),
            it -> it.notes.trySet("name", "a name that grows, " + it.notes.get("name")),
            it -> it.notes.keySet().stream().sorted().findFirst().ifPresent(it.notes::remove),
            it -> it.mood.set(it.mood.get() + 1),
            it -> it.mood.trySet(it.mood.get() - 1),
            it -> it.orders.set(it.orders.get() + "!"),
            it -> it.badge.set(new byte[] {(byte) it.pack.size()}),
            it -> {
                it.badge.get()[0]++;
                it.badge.setDirty();
            },
            it -> it.secret.showTo(List.of()),
            it -> it.isBusy = !it.isBusy,
            it -> it.shout.call(it.mood.get()),
            it -> it.whisper.call());

    /** Every way to call the authority. A client is refused some of them. */
    static final List<Consumer<Ranger>> CALLS = List.of(
            it -> it.pay.call(1).onOutcome(outcome -> it.wave.call()),
            it -> List.of(2, 3, 4).forEach(it.pay::call),
            it -> it.spend.call(),
            it -> it.sing.call(),
            it -> it.wave.call(),
            it -> it.command.call("march", 3),
            it -> it.signal().ping.call(),
            it -> {
                if (it.pack.trySet(5, new byte[1])) {
                    it.mood.set(5);
                }
            },
            it -> {
                if (it.mood.trySet(7)) {
                    it.pack.remove(5);
                }
            });

    @Persist(optional = true)
    final NetworkMap<Integer, byte[]> pack = new NetworkMap<>();

    /** So small that it is often full. */
    final NetworkMap<String, String> notes = new NetworkMap<>(80);

    /** Follows the pack, by way of a listener. */
    final NetworkVariable<Integer> load = new NetworkVariable<>(0);

    @SyncHistory(ticks = 8)
    final NetworkVariable<Integer> mood = new NetworkVariable<>(0);

    final NetworkVariable<byte[]> badge = new NetworkVariable<>(new byte[1]);

    @VisibleTo(Audience.WORKERS)
    final NetworkVariable<String> orders = new NetworkVariable<>("none");

    @Persist(optional = true)
    @VisibleTo(Audience.OWNER)
    final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

    @Persist(optional = true)
    @VisibleTo(Audience.CHOSEN)
    final NetworkVariable<String> secret = new NetworkVariable<>("");

    /** While it is not 0, the ranger walks to and fro at every tick, and talks and saves as it goes. */
    @Persist(optional = true)
    final NetworkVariable<Float> pace = new NetworkVariable<>(0f);

    final Rpc<Integer> announce = Rpc.toClients().handle((amount, context) -> {});
    final Rpc<Integer> shout = Rpc.toClients().unreliable().handle((mood, context) -> {});
    final Rpc0 thank = Rpc.toOwner().handle(context -> {});
    final Rpc0 whisper = Rpc.toOwner().unreliable().handle(context -> {});
    final Rpc0 wave = Rpc.toAuthority().fromAnyClient().unreliable().relay(context -> true);
    final Rpc0 sing = Rpc.toAuthority().fromAnyClient().relay(context -> true);
    final Rpc0 spend = Rpc.toAuthority().handle(context -> gold.set(0));

    final Rpc2<String, Integer> command =
            Rpc.toAuthority().fromWorkersOnly().handle((order, days, context) -> orders.set(order + days));

    final Rpc<Integer> pay = Rpc.toAuthority().fromAnyClient().handle((amount, context) -> {
        gold.set(gold.get() + amount);
        this.announce.call(amount);
        this.thank.call();
    });

    /** A busy ranger stays on its worker, until its next half second is over. */
    boolean isBusy;

    private int steps;
    private Subscription weighing;

    Ranger() {
        notes.put("name", "none");
    }

    /** Each run builds its own, so that reading the classes is part of the run. */
    static Game game() {
        return Game.builder()
                .components(Ranger.class, Radio.class)
                .network(context -> context.register(Signal.class, Signal::new))
                .containers(Containers.grid(2, 1, 100))
                .interest(40, 60)
                .tickRate(30)
                .build();
    }

    static Spawn<Ranger> at(String name, float x) {
        return Spawn.of(name, Ranger.class).with(Radio.class).at(placeAt(x));
    }

    /** Adds a slot, changes it in place, or removes it. */
    void repack(int slot) {
        byte[] item = pack.get(slot);
        if (item == null) {
            pack.add(slot, new byte[1]);
        } else if (item[0] == 0) {
            item[0]++;
            pack.setDirty(slot);
        } else if (item[0] == 1) {
            pack.put(slot, new byte[] {2});
        } else {
            pack.remove(slot);
        }
    }

    void walkTo(float x) {
        steps++;
        entity().get(TransformComponent.class).setPosition(placeAt(x));
        Signal signal = signal();
        signal.strength.set(x);
        signal.bearing.set((double) x);
        signal.aim.set(new Vec3(x, -x, x / 2));
        signal.noise.set(x / 20);
        signal.camp.set(placeAt(x));
        signal.charge.set(x / 10);
    }

    @Override
    protected void onGainedAuthority() {
        weighing = pack.onChanged(change -> load.trySet(pack.size()));
    }

    @Override
    protected void onLostAuthority() {
        weighing.cancel();
    }

    @Override
    protected void writeHandoverState(ByteWriter out) {
        out.writeInt(steps);
    }

    @Override
    protected void readHandoverState(ByteReader in) {
        steps = in.readInt();
    }

    @Override
    protected boolean isReplicaMigratable() {
        return !isBusy;
    }

    @Override
    protected void onNetworkTick(Duration delta) {
        isBusy &= node().tick() % 15 != 0;
        if (pace.get() == 0) {
            return;
        }
        float x = entity().get(TransformComponent.class).position().x();
        if (x < 0 || x > 200) {
            pace.set(Math.copySign(pace.get(), 100 - x));
        }
        walkTo(x + pace.get());
        repack((int) (node().tick() % 3));
        if (node().tick() % 5 == 0) {
            pay.call(1);
        }
    }

    private Signal signal() {
        return entity().get(Radio.class).signal;
    }

    /** The trail runs aslant, so that it crosses both the rows and the columns of a gateway's index. */
    private static Vec3 placeAt(float x) {
        return new Vec3(x, 0, x / 2);
    }
}
