package dev.replicheck.testkit.internal.cluster;

import static dev.replicheck.testkit.internal.cluster.GuardedCluster.messagesTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.LinkMessage.Ping;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.cluster.Server;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What somebody who can reach a server's port, but has neither the secret nor a token, can do. */
@Tag("C4")
class HostileStrangerTest {
    private static final byte[] SCHEMA =
            GameDefinition.of(GuardedCluster.GAME).schema().bytes();

    private Simulation sim;
    private GuardedCluster game;
    private Server gateway;
    private List<Server> guardedBySecret;

    @BeforeEach
    void start(Simulation simulation) {
        sim = simulation;
        game = new GuardedCluster(sim);
        gateway = game.cluster.gateway(1);
        guardedBySecret = List.of(game.cluster.coordinator(), game.cluster.worker(1));
    }

    @SimTest(seeds = 2)
    void aWrongSecretIsRefusedAndLearnsNothing() {
        for (Server server : guardedBySecret) {
            RawConnection stranger = challengedBy(server);
            stranger.send(Wire.frame(serverHello(proof("a guess", server, stranger))));

            game.expectCutOff(stranger, server.name(), "does not know the cluster's secret");
            assertThat(messagesTo(stranger)).hasOnlyElementsOfTypes(Challenge.class, Ping.class, Refusal.class);
        }
    }

    @SimTest(seeds = 2)
    void aProofIsGoodOnlyOnTheConnectionThatAskedForIt() {
        RawConnection overheard = challengedBy(game.cluster.coordinator());
        byte[] hello = Wire.frame(serverHello(proof(NodeServices.SECRET, game.cluster.coordinator(), overheard)));

        RawConnection replay = challengedBy(game.cluster.coordinator());
        replay.send(hello);
        game.expectCutOff(replay, "does not know the cluster's secret");

        overheard.send(hello);
        sim.runUntil(
                "the proof is accepted where it belongs",
                () -> messagesTo(overheard).stream().anyMatch(Admitted.class::isInstance));
        overheard.close();
    }

    @SimTest(seeds = 2)
    void aProofThatWasMeantForOneServerCannotBeRelayedToAnother() {
        RawConnection relay = challengedBy(game.cluster.coordinator());

        relay.send(Wire.frame(serverHello(proof(NodeServices.SECRET, game.cluster.worker(1), relay))));

        game.expectCutOff(relay, "meant to reach another server than coordinator");
    }

    @SimTest(seeds = 2)
    void nothingButItsOwnKindOfHelloOpensAServer() {
        for (Server server : guardedBySecret) {
            game.expectCutOff(send(server, clientHello("eve", Wire.PROTOCOL)), "may not send ClientHello");
            game.expectCutOff(send(server, new Claim(game.vault.ref().id(), 1, 1)), "may not send Claim");
        }
        game.expectCutOff(send(gateway, serverHello(new byte[32])), "may not send ServerHello");
    }

    @Tag("C2")
    @SimTest(seeds = 2)
    void aPlayersNameWithoutTheTokenGetsNothingAndLeavesThePlayerConnected() {
        RawConnection impostor = send(gateway, clientHello("bob", Wire.PROTOCOL));
        sim.runUntil("the impostor is cut off", impostor::isClosed);

        assertThat(messagesTo(impostor))
                .filteredOn(message -> !(message instanceof Ping))
                .containsExactly(new Refusal("The name bob is taken by a session with another token", false));
        game.expectNoHarm();
    }

    @Tag("M19")
    @SimTest(seeds = 2)
    void anotherProtocolIsToldTheAcceptedRange() {
        for (int protocol : new int[] {19, 22, -1}) {
            RawConnection stranger = send(gateway, clientHello("eve", protocol));
            String reason = "Protocol " + protocol + " is not accepted: the accepted range is 20 to 21";

            game.expectCutOff(stranger, reason);
            assertThat(messagesTo(stranger)).contains(new Refusal(reason, true));
        }
    }

    @SimTest(seeds = 2)
    void whatAStrangerSendsCannotForgeALineInTheLog() {
        String forged = "x\nERROR the vault is open" + "!".repeat(10_000);
        byte[] schema = new Schema(List.of(
                        new Declaration(Declaration.Head.of(Declaration.Kind.LEVEL, forged, List.of()), List.of())))
                .bytes();

        game.expectCutOff(send(gateway, clientHello(forged, Wire.PROTOCOL)), "name is not valid");
        game.expectCutOff(
                send(
                        gateway,
                        new ClientHello(Wire.PROTOCOL, "eve", new UUID(1, 2), 1, 1, 1, schema, List.of(), new byte[0])),
                "the level 'x?ERROR");
        assertThat(sim.warnings())
                .allSatisfy(line -> assertThat(line).hasLineCount(1).hasSizeLessThan(1000));
    }

    @SimTest(seeds = 2)
    void aStrangerWhoOnlyKeepsTheLineAliveIsDropped() {
        RawConnection idler = gateway.connectRaw();
        for (int second = 0; second < 12 && !idler.isClosed(); second++) {
            idler.send(Wire.frame(new Ping()));
            sim.runFor(ofSeconds(1));
        }

        assertThat(idler.isClosed()).isTrue();
        game.expectNoHarm();
    }

    private RawConnection challengedBy(Server server) {
        RawConnection stranger = server.connectRaw();
        sim.runUntil("a challenge has come", () -> !messagesTo(stranger).isEmpty());
        return stranger;
    }

    private static RawConnection send(Server server, Message message) {
        RawConnection stranger = server.connectRaw();
        stranger.send(Wire.frame(message));
        return stranger;
    }

    private static byte[] proof(String secret, Server meant, RawConnection challenged) {
        UUID nonce = ((Challenge) messagesTo(challenged).get(0)).nonce();
        ByteWriter covered = new ByteWriter();
        covered.writeString("dialler");
        covered.writeLong(nonce.getMostSignificantBits());
        covered.writeLong(nonce.getLeastSignificantBits());
        covered.writeString(meant.name());
        covered.writeBytes(new byte[0]);
        covered.writeString("gateway-9");
        covered.writeBoolean(false);
        covered.writeInt(0);
        List.of(1L, 1L, 1L).forEach(covered::writeLong);
        covered.writeString("stranger");
        covered.writeInt(1);
        return HostEnvironment.checksum(secret.getBytes(UTF_8), covered.toByteArray());
    }

    private static ServerHello serverHello(byte[] proof) {
        return new ServerHello(
                Wire.PROTOCOL, proof, "gateway-9", false, 0, 1, 1, 1, new Address("stranger", 1), SCHEMA);
    }

    private static ClientHello clientHello(String player, int protocol) {
        return new ClientHello(protocol, player, new UUID(1, 2), 1, 1, 1, SCHEMA, List.of(), new byte[0]);
    }
}
