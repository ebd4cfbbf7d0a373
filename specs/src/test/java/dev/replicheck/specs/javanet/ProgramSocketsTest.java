package dev.replicheck.specs.javanet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.MessageRule;
import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.LineBasedFrameDecoder;
import java.io.IOException;
import java.net.CookieHandler;
import java.net.CookieManager;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Tag;

@SuppressWarnings("AddressSelection") // a host has one address
class ProgramSocketsTest {
    /** Starts a program that connects to the server and prints how its read ends. */
    private static Program reader(Simulation sim) {
        Program reader = sim.host("client").launch(() -> {
            try (Socket socket = new Socket("server", 80)) {
                socket.setSoTimeout(5_000);
                System.out.println("connected");
                System.out.println("read " + socket.getInputStream().read());
            } catch (IOException e) {
                System.out.println(e);
            }
        });
        reader.awaitOutput("connected", ofSeconds(1));
        return reader;
    }

    private static Program silentServer(Simulation sim) {
        Program server = sim.host("server").launch(() -> {
            ServerSocket listener = new ServerSocket(80);
            System.out.println("listening");
            while (listener.accept().isConnected()) {
                System.out.println("accepted");
            }
        });
        server.awaitOutput("listening", ofSeconds(1));
        return server;
    }

    @Tag("J10")
    @SimTest(seeds = 2)
    void anExitClosesAProgramsSocketsAndFreesItsPorts(Simulation sim) {
        Program server = silentServer(sim);
        Program reader = reader(sim);
        server.awaitOutput("accepted", ofSeconds(1));

        server.terminate();

        reader.awaitOutput("read -1", ofSeconds(1));
        assertThat(silentServer(sim).isRunning()).isTrue();
    }

    @Tag("J10")
    @SimTest(seeds = 2)
    void aCrashTellsThePeerNothing(Simulation sim) {
        Program server = silentServer(sim);
        Program reader = reader(sim);
        server.awaitOutput("accepted", ofSeconds(1));

        sim.host("server").restart();

        reader.awaitOutput("SocketTimeoutException: Read timed out", ofSeconds(6));
    }

    @Tag("J9")
    @SimTest(seeds = 1)
    void keepAliveProbesFindAPeerThatHasGone(Simulation sim) {
        Program server = silentServer(sim);
        Program client = sim.host("client").launch(() -> {
            for (int i = 0; i < 2; i++) {
                Socket socket = new Socket("server", 80).setOption(StandardSocketOptions.SO_KEEPALIVE, true);
                socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 10)
                        .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 1);
                System.out.println(failureOf(socket.getInputStream()::read));
            }
        });
        sim.runFor(ofMinutes(1));
        assertThat(client.output()).isEmpty();

        sim.host("server").restart();
        client.awaitOutput("Connection reset", ofSeconds(11));
        sim.runFor(ofSeconds(1));
        sim.host("server").crash();
        client.awaitOutput("Connection timed out", ofSeconds(19));
        assertThat(server.output()).contains("accepted");
    }

    @Tag("J9")
    @SimTest(seeds = 2)
    void aResetReachesABlockedRead(Simulation sim) {
        silentServer(sim);
        Program reader = reader(sim);

        sim.link(sim.host("client"), sim.host("server")).reset();

        reader.awaitOutput("SocketException: Connection reset", ofSeconds(1));
    }

    @Tag("J9")
    @SimTest(seeds = 2)
    void aConnectAcrossAPartitionTimesOut(Simulation sim) {
        silentServer(sim);
        sim.isolate(sim.host("server"));

        Program client = sim.host("client").launch(() -> {
            try (Socket timed = new Socket();
                    Socket patient = new Socket()) {
                System.out.println(InetAddress.getByName("server").isReachable(100));
                System.out.println(failureOf(() -> timed.connect(new InetSocketAddress("server", 80), 1_000)));
                System.out.println(failureOf(() -> patient.connect(new InetSocketAddress("server", 80))));
            }
        });

        client.awaitExit(ofMinutes(20));
        assertThat(client.output().lines())
                .containsExactly(
                        "false",
                        "java.net.SocketTimeoutException: Connect timed out",
                        "java.net.ConnectException: Connection timed out");
    }

    @Tag("J9")
    @SimTest(seeds = 2)
    void aHostThatStopsReadingLeavesAProgramsBytesInItsSocket(Simulation sim) {
        List<Channel> accepted = new ArrayList<>();
        sim.host("server").listen(80, new ChannelInboundHandlerAdapter() {
            @Override
            public void channelActive(ChannelHandlerContext context) {
                accepted.add(context.channel());
            }
        });
        Program reader = reader(sim);
        sim.runUntil("the server has accepted", () -> !accepted.isEmpty());

        sim.host("client").stopReading();
        accepted.get(0).writeAndFlush(Unpooled.wrappedBuffer(new byte[] {7}));
        sim.runFor(ofSeconds(1));
        assertThat(reader.output()).doesNotContain("read");

        sim.host("client").resumeReading();
        reader.awaitOutput("read 7", ofSeconds(1));
    }

    @Tag("J9")
    @SimTest(seeds = 3)
    void aProgramAndANettyHostShareOneNetwork(Simulation sim) {
        sim.links(Links.mobile());
        sim.host("server").listen(7, new EchoServer.Echo());

        Program client = sim.host("client").launch(() -> {
            try (Socket socket = new Socket("server", 7)) {
                socket.getOutputStream().write("hello ".repeat(2_000).getBytes(UTF_8));
                System.out.print(new String(socket.getInputStream().readNBytes(12_000), UTF_8));
            }
        });

        assertThat(client.awaitExit(ofMinutes(1))).isZero();
        assertThat(client.output()).isEqualTo("hello ".repeat(2_000));
    }

    @Tag("J9")
    @SimTest(seeds = 1)
    void aRuleStrikesAProgramsMessages(Simulation sim) {
        sim.host("server").listen(7, new EchoServer.Echo());
        MessageRule cut = MessageRule.on(ByteBuf.class, () -> new LineBasedFrameDecoder(80))
                .matching(line -> line.toString(UTF_8).equals("buy"))
                .reset();
        sim.link(sim.host("client"), sim.host("server")).rule(cut);

        Program client = sim.host("client").launch(() -> {
            Socket socket = new Socket("server", 7);
            for (String line : List.of("ask\n", "buy\n")) {
                socket.getOutputStream().write(line.getBytes(UTF_8));
                System.out.println(failureOf(() -> socket.getInputStream().skipNBytes(4)));
            }
        });

        client.awaitExit(ofSeconds(1));
        assertThat(client.output().lines()).containsExactly("no failure", "java.net.SocketException: Connection reset");
    }

    @Tag("J9")
    @SimTest(seeds = 1)
    void aProgramsDatagramReachesANettyHostAndItsReplyComesBack(Simulation sim) {
        sim.host("server").bindDatagrams(7, new SimpleChannelInboundHandler<DatagramPacket>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
                context.writeAndFlush(new DatagramPacket(packet.content().retain(), packet.sender()));
            }
        });

        Program client = sim.host("client").launch(() -> {
            DatagramChannel channel = DatagramChannel.open();
            channel.send(ByteBuffer.allocate(3), new InetSocketAddress("server", 7));
            System.out.print(channel.receive(ByteBuffer.allocate(3)));
        });

        client.awaitExit(ofSeconds(1));
        assertThat(client.output()).isEqualTo("/10.0.0.1:7");
    }

    @Tag("J11")
    @SimTest(seeds = 1)
    void namesAndInterfacesAreTheSimulationsAlone(Simulation sim) {
        sim.host("db");
        Program program = sim.host("app").launch(() -> {
            System.out.println(InetAddress.getLocalHost());
            System.out.println(InetAddress.getByName("DB") + " " + InetAddress.getByName("localhost"));
            System.out.println(InetAddress.getByName("10.0.0.1").getHostName() + " "
                    + InetAddress.getByName("10.9.9.9").getHostName());
            NetworkInterface.networkInterfaces()
                    .forEach(it -> System.out.println(it.getName() + " " + it.getInterfaceAddresses()));
            System.out.print(Files.readString(Path.of("/etc/resolv.conf")));
            System.out.println(failureOf(() -> InetAddress.getByName("nowhere.invalid")));
            System.out.println(failureOf(() -> new ServerSocket(80, 0, InetAddress.getByName("db")).close()));
            System.out.println(failureOf(() -> new Socket("10.9.9.9", 80).close()));
        });

        program.awaitExit(ofSeconds(1));
        assertThat(program.output().lines())
                .containsExactly(
                        "app/10.0.0.2",
                        "DB/10.0.0.1 localhost/127.0.0.1",
                        "db 10.9.9.9",
                        "eth0 [/10.0.0.2/8 [/10.255.255.255]]",
                        "lo [/127.0.0.1/8 [null]]",
                        "nameserver 10.255.255.254",
                        "java.net.UnknownHostException: nowhere.invalid: Name or service not known",
                        "java.net.BindException: Cannot assign requested address",
                        "java.net.NoRouteToHostException: No route to host");
    }

    @Tag("J12")
    @SimTest(seeds = 2)
    void theNetworkClassesDefaultsBelongToOneProcess(Simulation sim) {
        Program program = sim.host("app").launch(() -> {
            System.out.println(CookieHandler.getDefault() + " " + HttpURLConnection.getFollowRedirects());
            CookieHandler.setDefault(new CookieManager());
            HttpURLConnection.setFollowRedirects(false);
            URL.setURLStreamHandlerFactory(protocol -> null);
            System.out.println((CookieHandler.getDefault() != null) + " " + HttpURLConnection.getFollowRedirects());
        });

        assertThat(program.awaitExit(ofSeconds(1))).isZero();
        assertThat(program.output().lines()).containsExactly("null true", "true false");
        assertThat(CookieHandler.getDefault()).isNull();
    }

    private static String failureOf(Program.Main call) {
        try {
            call.run();
            return "no failure";
        } catch (Exception e) {
            return e.toString();
        }
    }
}
