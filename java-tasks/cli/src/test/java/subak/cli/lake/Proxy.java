package subak.cli.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import subak.core.Io;
import subak.core.Parallel;

/** Stands on loopback before {@link Seaweed}, records the requests, and spoils those that a test chooses. */
final class Proxy implements AutoCloseable {
    enum Treatment {
        PASS,
        DROP_REQUEST,
        DROP_REPLY,
        CUT_REPLY,
        ANSWER_409,
        ANSWER_500,
        ANSWER_503,
        CARRY_OUT_AND_ANSWER_500,
        ANSWER_501,
        /** As a store that ignores conditions would. */
        ANSWER_200
    }

    /** The first line and the headers. */
    record Request(String head) {
        String line() {
            return URLDecoder.decode(head.substring(0, head.indexOf(" HTTP/")), UTF_8);
        }

        boolean isConditionalWrite() {
            return header("if-none-match").isPresent();
        }

        Optional<String> header(String name) {
            return Pattern.compile("(?im)^" + name + ": (.*)")
                    .matcher(head)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst();
        }
    }

    record Exchange(String line, Treatment treatment, int replyBytes) {}

    final List<Exchange> exchanges = Collections.synchronizedList(new ArrayList<>());
    private final ServerSocket listener = Io.get(() -> new ServerSocket(0, 200, InetAddress.getLoopbackAddress()));
    private final Function<Request, Treatment> choose;

    Proxy(Function<Request, Treatment> choose) {
        this.choose = choose;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> serve(client));
            }
        });
    }

    /** The environment of a worker with an empty cache, which reaches the store through this proxy. */
    Map<String, String> variables() {
        Map<String, String> variables = Seaweed.variables();
        variables.put("AWS_ENDPOINT_URL", "http://127.0.0.1:" + listener.getLocalPort());
        return variables;
    }

    @Override
    public void close() {
        Io.run(listener::close);
    }

    private void serve(Socket client) throws IOException {
        try (client) {
            InputStream in = new BufferedInputStream(client.getInputStream());
            Request request = readHead(in);
            if (request.header("expect").isPresent()) {
                client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
            }
            byte[] body = in.readNBytes(
                    Integer.parseInt(request.header("content-length").orElse("0")));
            Treatment treatment = choose.apply(request);
            byte[] reply = switch (treatment) {
                case PASS -> forward(request, body);
                case DROP_REQUEST -> new byte[0];
                case DROP_REPLY -> Arrays.copyOf(forward(request, body), 0);
                case CUT_REPLY -> cut(forward(request, body));
                case ANSWER_409 -> answer(409, "ConditionalRequestConflict");
                case ANSWER_500 -> answer(500, "InternalError");
                case ANSWER_503 -> answer(503, "SlowDown");
                case ANSWER_501 -> answer(501, "NotImplemented");
                case ANSWER_200, CARRY_OUT_AND_ANSWER_500 -> {
                    forward(request, body);
                    yield answer(treatment == Treatment.ANSWER_200 ? 200 : 500, "InternalError");
                }
            };
            exchanges.add(new Exchange(request.line(), treatment, reply.length));
            client.getOutputStream().write(reply);
        }
    }

    private static Request readHead(InputStream in) throws IOException {
        return new Request(readThrough("\r\n\r\n", in));
    }

    private static String readThrough(String end, InputStream in) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
            text.append((char) new DataInputStream(in).readUnsignedByte());
        }
        return text.toString();
    }

    /** The server does not always close the connection after a reply, so its end is found from its headers. */
    private static byte[] readReply(Request request, InputStream in) throws IOException {
        Request head = readHead(in);
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        reply.write(head.head().getBytes(StandardCharsets.ISO_8859_1));
        if (request.line().startsWith("HEAD ")) {
            return reply.toByteArray();
        }
        reply.write(
                head.header("transfer-encoding").isPresent()
                        ? readThrough("\r\n0\r\n\r\n", in).getBytes(StandardCharsets.ISO_8859_1)
                        : in.readNBytes(
                                Integer.parseInt(head.header("content-length").orElse("0"))));
        return reply.toByteArray();
    }

    private static byte[] forward(Request request, byte[] body) throws IOException {
        String head = request.head()
                        .replaceAll("(?im)^(expect|connection):.*\r\n", "")
                        .stripTrailing() + "\r\nConnection: close\r\n\r\n";
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), Seaweed.PORT)) {
            server.getOutputStream().write(head.getBytes(UTF_8));
            server.getOutputStream().write(body);
            return readReply(request, new BufferedInputStream(server.getInputStream()));
        }
    }

    /** Ends it half way through its body. */
    private static byte[] cut(byte[] reply) throws IOException {
        int head = readHead(new ByteArrayInputStream(reply)).head().length();
        return Arrays.copyOf(reply, (head + reply.length) / 2);
    }

    private static byte[] answer(int status, String code) {
        String body = status == 200 ? "" : "<Error><Code>" + code + "</Code></Error>";
        return ("HTTP/1.1 " + status + " Status\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n"
                        + body)
                .getBytes(UTF_8);
    }

    private static void inBackground(Io.Action work) {
        // An error here is a closed socket, which the other end sees for itself.
        var _ = Parallel.start(() -> Io.run(work));
    }
}
