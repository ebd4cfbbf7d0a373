package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.simnet.LinkProfile;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Server;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a player joins. No gateways, links or build stand for the cluster's, and the token goes by its host's name. */
public record PlayerSpec(
        String name,
        String host,
        String token,
        List<String> gateways,
        @Nullable LinkProfile ownLinks,
        int protocolVersion,
        @Nullable Game build,
        Supplier<String> credentials)
        implements Player {
    public static PlayerSpec named(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A player's name must not be blank");
        }
        return new PlayerSpec(name, name, name, List.of(), null, Wire.PROTOCOL, null, () -> "");
    }

    @Override
    public Player credentials(Supplier<String> latest) {
        return new PlayerSpec(name, host, token, gateways, ownLinks, protocolVersion, build, latest);
    }

    @Override
    public Player via(Server... servers) {
        if (servers.length == 0 || !Stream.of(servers).allMatch(GatewayHandle.class::isInstance)) {
            throw new IllegalArgumentException("via() needs one or more gateways, but got " + List.of(servers));
        }
        List<String> names = Stream.of(servers).map(Server::name).toList();
        return new PlayerSpec(name, host, token, names, ownLinks, protocolVersion, build, credentials);
    }

    @Override
    public Player links(LinkProfile profile) {
        return new PlayerSpec(name, host, token, gateways, profile, protocolVersion, build, credentials);
    }

    @Override
    public Player protocol(int version) {
        return new PlayerSpec(name, host, token, gateways, ownLinks, version, build, credentials);
    }

    @Override
    public Player game(Game otherBuild) {
        return new PlayerSpec(name, host, token, gateways, ownLinks, protocolVersion, otherBuild, credentials);
    }

    @Override
    public Player device(String hostName) {
        String presented = token.equals(host) ? hostName : token;
        return new PlayerSpec(name, hostName, presented, gateways, ownLinks, protocolVersion, build, credentials);
    }

    @Override
    public Player tokenOf(Client other) {
        String presented = ((ClientHandle) other).spec.token();
        return new PlayerSpec(name, host, presented, gateways, ownLinks, protocolVersion, build, credentials);
    }

    /** Whether the test has given a gateway a reason to refuse this client, whatever its build. */
    boolean mayBeRefused() {
        return protocolVersion != Wire.PROTOCOL || !host.equals(name);
    }
}
