package dev.replicheck.specs.ships;

import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.Optional;

/** A gun on an entity of its own, which fires when its ship pulls the trigger. */
public final class Gun extends Component implements NetBindable {
    @Setting(description = "The ship whose orders this takes")
    private EntityRef<Ship> ship = EntityRef.none();

    @Setting
    @Range(min = 1, max = 32)
    private int calibre = 6;

    private GunChunk chunk = new GunChunk();

    /** Returns the ship whose orders this takes. */
    public EntityRef<Ship> ship() {
        return ship;
    }

    /** Returns the weight of a shot. */
    public int calibre() {
        return calibre;
    }

    /** Returns how often the gun has fired. */
    public int shots() {
        return chunk.shots.get();
    }

    @Override
    public ReplicaChunk getNetworkBinding() {
        return chunk;
    }

    @Override
    public void setNetworkBinding(ReplicaChunk received) {
        chunk = (GunChunk) received;
    }

    @Override
    public void unbindFromNetwork() {}

    @Override
    protected void activate() {
        connect(Trigger.BUS, ship.id(), this::pull);
    }

    private boolean pull() {
        return !chunk.shoot.call().outcome().equals(Optional.of(RpcOutcome.REFUSED));
    }
}
