package dev.replicheck.specs.frontier;

import static java.time.Duration.ofSeconds;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;
import java.time.Duration;
import java.util.List;

/** Uses every feature of the runtime at once. It drives to where it is sent, and then rests. */
final class Rover extends NetworkBehaviour {
    private static final float STRIDE = 2;

    @Persist(optional = true)
    final NetworkMap<Integer, String> cargo = new NetworkMap<>();

    @Persist(optional = true)
    @VisibleTo(Audience.OWNER)
    final NetworkVariable<Integer> mileage = new NetworkVariable<>(0);

    @VisibleTo(Audience.WORKERS)
    final NetworkVariable<Integer> bumps = new NetworkVariable<>(0);

    @VisibleTo(Audience.CHOSEN)
    final NetworkVariable<String> secret = new NetworkVariable<>("");

    final Rpc<Vec3> drive = Rpc.toAuthority().handle(this::onDrive);
    final Rpc<Integer> load = Rpc.toAuthority().fromAnyClient().handle(this::onLoad);
    final Rpc<Integer> unload =
            Rpc.toAuthority().fromAnyClient().unreliable().handle((slot, call) -> cargo.remove(slot));
    final Rpc0 honk = Rpc.toAuthority().fromAnyClient().relay(call -> true);
    final Rpc0 scrap = Rpc.toAuthority().fromAnyClient().handle(call -> worker().despawn(entity()));

    private final Rpc0 bump = Rpc.toAuthority().fromWorkersOnly().handle(call -> bumps.set(bumps.get() + 1));
    private final Rpc0 graze = Rpc.toAuthority().fromWorkersOnly().unreliable().handle(call -> bumps.set(0));
    private final Rpc<Integer> arrived = Rpc.toOwner().handle(this::onArrived);
    private final Rpc<Integer> loaded = Rpc.toClients().handle((slot, call) -> {});
    private final Rpc0 dust = Rpc.toClients().unreliable().handle(call -> {});

    private Vec3 stride = Vec3.ZERO;
    private int stridesLeft;

    /** Calls another rover, however far away it is. */
    void ram(EntityRef<Rover> other) {
        Subscription search = node().whenResolved(other, Rover.class, rover -> {
            rover.bump.call();
            rover.graze.call();
        });
        node().after(ofSeconds(1), search::cancel);
    }

    void confideIn(String player) {
        secret.set("for " + player + " at " + node().tick());
        secret.showTo(List.of(player));
    }

    @Override
    protected void onNetworkSpawn() {
        cargo.onChanged(change -> {});
    }

    @Override
    protected void onNetworkTick(Duration delta) {
        if (stridesLeft == 0) {
            return;
        }
        transform().setPosition(transform().position().plus(stride));
        mileage.set(mileage.get() + 1);
        if (--stridesLeft == 0) {
            arrived.call(mileage.get());
            dust.call();
        }
    }

    @Override
    protected void writeHandoverState(ByteWriter out) {
        out.writeFloat(stride.x());
        out.writeFloat(stride.z());
        out.writeInt(stridesLeft);
    }

    @Override
    protected void readHandoverState(ByteReader in) {
        stride = new Vec3(in.readFloat(), 0, in.readFloat());
        stridesLeft = in.readInt();
    }

    private void onDrive(Vec3 destination, RpcContext call) {
        Vec3 way = destination.minus(transform().position());
        stridesLeft = 1 + (int) (way.length() / STRIDE);
        stride = way.times(1f / stridesLeft);
    }

    private void onLoad(int slot, RpcContext call) {
        cargo.put(slot, call.caller() + " at " + call.tick());
        loaded.call(slot);
    }

    private void onArrived(int miles, RpcContext call) {
        honk.call();
    }

    private TransformComponent transform() {
        return entity().get(TransformComponent.class);
    }
}
