package dev.replicheck.testkit.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/** A finished run of the soak's command line, with all that it printed. */
record Command(int code, String printed) {
    static Command run(Object... arguments) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(bytes, true, UTF_8);
        int code = Soak.run(Arrays.stream(arguments).map(Object::toString).toList(), out, out);
        return new Command(code, bytes.toString(UTF_8));
    }
}
