package dev.replicheck.ci.standard;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.TransformComponent;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import java.time.Duration;

/** Has a field for each audience, can be large, and writes and calls at every tick while it runs. */
public final class Scout extends NetworkBehaviour {
    static final int PAGE_BYTES = 30_000;

    @Persist
    final NetworkVariable<Integer> deeds = new NetworkVariable<>(0);

    final NetworkMap<Integer, byte[]> atlas = new NetworkMap<>(1 << 20);
    final NetworkVariable<byte[]> sketch = new NetworkVariable<>(new byte[0]);

    @Persist
    @VisibleTo(Audience.OWNER)
    final NetworkMap<Integer, Integer> orders = new NetworkMap<>();

    @Persist
    @VisibleTo(Audience.CHOSEN)
    final NetworkMap<Integer, Integer> rumours = new NetworkMap<>();

    @VisibleTo(Audience.WORKERS)
    final NetworkVariable<Integer> stepsLeft = new NetworkVariable<>(0);

    final Rpc<Integer> shout = Rpc.toClients().handle((deed, context) -> requireWritten(deed));
    final Rpc<Integer> whisper = Rpc.toOwner().handle((deed, context) -> requireWritten(deed));
    final Rpc<Integer> order = Rpc.toAuthority().fromAnyClient().handle((slot, context) -> act());

    /** Writes to every audience, and tells of it. */
    void act() {
        int deed = deeds.get() + 1;
        deeds.set(deed);
        orders.put(deed % 4, deed);
        rumours.put(deed % 3, deed);
        rumours.remove((deed + 1) % 3);
        shout.call(deed);
        owner().ifPresent(anyone -> whisper.call(deed));
    }

    @Override
    protected void onNetworkTick(Duration delta) {
        int left = stepsLeft.get();
        if (left != 0) {
            stepsLeft.set(left - Integer.signum(left));
            sketch.set(new byte[1_000 + Math.abs(left)]);
            entity().find(TransformComponent.class)
                    .ifPresent(it -> it.setPosition(it.position().plus(new Vec3(Integer.signum(left), 0, 0))));
            act();
        }
    }

    private void requireWritten(int deed) {
        if (deeds.get() < deed) {
            throw new AssertionError("deed " + deed + " was told of before it was written");
        }
    }
}
