package dev.replicheck.testkit.internal.planted;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Containers;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import java.time.Duration;

/** A correct behaviour that uses every kind of field, call and hook. */
final class Ranger extends NetworkBehaviour {
    static final Game GAME = Game.builder()
            .components(Ranger.class, Radio.class)
            .network(context -> context.register(Signal.class, Signal::new))
            .containers(Containers.grid(2, 1, 100))
            .interest(40, 60)
            .build();

    /** The data sets, which only a chunk can have. */
    static final class Signal extends ReplicaChunk {
        final DataSet<Float> strength = new DataSet<>(0f).unreliable();

        @Persist(optional = true)
        final DataSet<Float> charge = new DataSet<>(0f).throttled(5);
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

    @Persist(optional = true)
    final NetworkMap<Integer, byte[]> pack = new NetworkMap<>();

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
    final Rpc0 thank = Rpc.toOwner().handle(context -> {});
    final Rpc0 wave = Rpc.toAuthority().fromAnyClient().unreliable().relay(context -> true);
    final Rpc0 sing = Rpc.toAuthority().fromAnyClient().relay(context -> true);
    final Rpc0 spend = Rpc.toAuthority().handle(context -> gold.set(0));

    final Rpc<Integer> pay = Rpc.toAuthority().fromAnyClient().handle((amount, context) -> {
        gold.set(gold.get() + amount);
        this.announce.call(amount);
        this.thank.call();
    });

    static Spawn<Ranger> at(String name, float x) {
        return Spawn.of(name, Ranger.class).with(Radio.class).at(new Vec3(x, 0, 0));
    }

    /** Adds a slot, changes it in place, or removes it. */
    void repack(int slot) {
        byte[] item = pack.get(slot);
        if (item == null) {
            pack.put(slot, new byte[1]);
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
        entity().get(TransformComponent.class).setPosition(new Vec3(x, 0, 0));
        Signal signal = entity().get(Radio.class).signal;
        signal.strength.set(x);
        signal.charge.set(x / 10);
    }

    @Override
    protected void onNetworkTick(Duration delta) {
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
}
