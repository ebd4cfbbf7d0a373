package dev.replicheck.specs.bazaar;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.AudienceComponent;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Request0;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;

/** Players who chat and play together. Its members are its audience, and it lasts until the last of them has gone. */
public final class Party extends NetworkBehaviour {
    /** Takes the caller out of the party. */
    public final Rpc0 leave = Rpc.toAuthority().fromAnyClient().handle(call -> drop(call.caller()));

    /** Answers with the party's match, and starts one if none is running. */
    public final Request0<EntityRef<Match>> startMatch =
            Rpc.toAuthority().fromAnyClient().answer(this::onStartMatch);

    final Rpc<String> enrol = Rpc.toAuthority()
            .fromWorkersOnly()
            .handle((player, call) -> members().add(player));

    private Subscription departures = () -> {};

    /** Creates an empty party. */
    public Party() {}

    static Spawn<Party> named(String name) {
        return Spawn.of("party/" + name, Party.class).with(Chat.class).visibleTo(Audience.CHOSEN);
    }

    @Override
    protected void onGainedAuthority() {
        departures = worker().onPlayer(event -> {
            if (event.kind() == PlayerEvent.Kind.LEFT) {
                drop(event.player());
            }
        });
    }

    @Override
    protected void onLostAuthority() {
        departures.cancel();
    }

    boolean has(String player) {
        return members().players().contains(player);
    }

    private EntityRef<Match> onStartMatch(RpcContext call) {
        if (!has(call.caller())) {
            throw new CallRefusedException("You are not in this party");
        }
        return worker().findOrSpawn(Match.of(this));
    }

    private void drop(String player) {
        if (has(player)) {
            members().remove(player);
            if (members().players().isEmpty()) {
                worker().despawn(entity());
            }
        }
    }

    private AudienceComponent members() {
        return entity().get(AudienceComponent.class);
    }
}
