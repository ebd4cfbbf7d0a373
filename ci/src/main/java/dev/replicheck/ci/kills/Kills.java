package dev.replicheck.ci.kills;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/**
 * Kills a few processes at a time while bots pay coins in, and starts them again. Each blow waits until saves are being
 * acknowledged again, so that it has something to lose. In the end every player must get a receipt once more.
 */
@OutsideSimulation("It runs real processes")
public final class Kills {
    private static final List<List<String>> BOTS = List.of(List.of("ann", "bob", "cat"), List.of("dan", "eve", "fay"));
    private static final int PLAYERS = 6;
    private static final int WORKERS = 3;
    private static final int MOST_AT_ONCE = 4;
    private static final int RECEIPTS_BETWEEN_BLOWS = 10;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Receipts receipts = new Receipts();
    private final List<Child> children = new ArrayList<>();
    private final Map<String, Integer> killed = new TreeMap<>();
    private final String secret = UUID.randomUUID().toString();
    private final Random random;
    private final Path logs;
    private final Database database;

    private Kills(Path root, long seed, boolean lies) throws IOException {
        random = new Random(seed);
        database = new Database(root.resolve("ci/postgres"));
        logs = Files.createTempDirectory(Files.createDirectories(root.resolve("ci/target/replicheck")), "kills");
        String coordinator = freePort(10_000);
        String gateway = freePort(15_000);
        add("coordinator", start -> List.of("coordinator", coordinator));
        add("gateway", start -> List.of("gateway", gateway, coordinator));
        for (int number = 1; number <= WORKERS; number++) {
            String name = "worker-" + number;
            add(
                    name,
                    start -> lies
                            ? List.of("worker", name, coordinator, "lying")
                            : List.of("worker", name, coordinator));
        }
        for (List<String> players : BOTS) {
            add("bots-" + players.get(0), start -> {
                List<String> arguments = new ArrayList<>(List.of("bots", gateway, Integer.toString(start)));
                arguments.addAll(players);
                return arguments;
            });
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException, SQLException {
        int count = 100;
        long seed = System.nanoTime() % 1_000_000;
        boolean lies = false;
        for (String argument : List.of(args).subList(1, args.length)) {
            if (argument.matches("[1-9]\\d{0,2}")) {
                count = Integer.parseInt(argument);
            } else if (argument.matches("--seed=\\d{1,18}")) {
                seed = Long.parseLong(argument.substring("--seed=".length()));
            } else if (argument.equals("--lying-store")) {
                lies = true;
            } else {
                System.err.println("Usage: ci/kills [COUNT] [--seed=N] [--lying-store], with a count under 1000");
                System.exit(2);
            }
        }
        Kills kills = new Kills(Path.of(args[0]), seed, lies);
        System.out.println("Seed " + seed + " chooses the victims. The processes' output is in " + kills.logs);
        System.exit(kills.run(count) ? 0 : 1);
    }

    private boolean run(int count) throws IOException, InterruptedException, SQLException {
        long start = System.nanoTime();
        try {
            for (Child child : children) {
                child.start();
            }
            awaitEveryPlayer();
            for (int done = 0; done < count; ) {
                int before = done;
                done += strike(Math.min(count - done, 1 + random.nextInt(MOST_AT_ONCE)));
                if (done / 10 > before / 10) {
                    System.out.println(done + " kills, " + receipts.count() + " saves acknowledged");
                }
            }
            awaitEveryPlayer();
        } finally {
            for (Child child : children) {
                child.kill();
            }
        }
        database.kill();
        database.start();
        List<String> lost = receipts.lost();
        System.out.println(count + " kills " + killed + " in "
                + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s: " + receipts.count()
                + " saves acknowledged, " + lost.size() + " lost");
        lost.stream().limit(5).forEach(coin -> System.out.println("Lost: " + coin));
        return lost.isEmpty();
    }

    private int strike(int count) throws IOException, InterruptedException {
        // The database counts twice, since there is only one and every save goes through it.
        List<Victim> candidates = new ArrayList<>(List.of(database, database));
        candidates.addAll(children);
        Collections.shuffle(candidates, random);
        List<Victim> victims = candidates.stream().distinct().limit(count).toList();
        for (Victim victim : victims) {
            Child.sleep(Duration.ofMillis(random.nextInt(200)));
            victim.kill();
            killed.merge(victim.kind(), 1, Integer::sum);
        }
        for (Victim victim : victims) {
            victim.start();
        }
        await("every process is up", () -> children.stream().allMatch(Victim::isUp));
        int before = receipts.count();
        await("saves are acknowledged", () -> receipts.count() >= before + RECEIPTS_BETWEEN_BLOWS);
        return victims.size();
    }

    private void awaitEveryPlayer() {
        int before = receipts.count();
        await(
                "every player has had a receipt",
                () -> receipts.playersSince(before).size() == PLAYERS);
    }

    private void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            children.forEach(Victim::isUp);
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("Gave up waiting until " + what + ", after the kills " + killed);
            }
            Child.sleep(Duration.ofMillis(20));
        }
    }

    private void add(String name, IntFunction<List<String>> arguments) {
        children.add(new Child(logs.resolve(name + ".log"), secret, arguments, receipts::hear));
    }

    /** It is below the ports that the system hands out, so that none takes it while its process is down. */
    private static String freePort(int lowest) throws IOException {
        for (int tries = 1; ; tries++) {
            int port = lowest + new Random().nextInt(5_000);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return Integer.toString(socket.getLocalPort());
            } catch (IOException taken) {
                if (tries == 20) {
                    throw taken;
                }
            }
        }
    }
}
