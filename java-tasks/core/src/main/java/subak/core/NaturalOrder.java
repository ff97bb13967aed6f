package subak.core;

import java.math.BigInteger;
import java.util.Comparator;

/** The order of paths that people expect: {@code 2.csv} before {@code 10.csv}, in every locale. */
public final class NaturalOrder {
    public static final Comparator<String> PATHS =
            ((Comparator<String>) NaturalOrder::compare).thenComparing(Comparator.naturalOrder());

    private NaturalOrder() {}

    private static int compare(String left, String right) {
        int i = 0;
        int j = 0;
        while (i < left.length() && j < right.length()) {
            int leftEnd = endOfDigits(left, i);
            int rightEnd = endOfDigits(right, j);
            boolean numbers = leftEnd > i && rightEnd > j;
            int order = numbers
                    ? new BigInteger(left.substring(i, leftEnd)).compareTo(new BigInteger(right.substring(j, rightEnd)))
                    : Character.compare(left.charAt(i), right.charAt(j));
            if (order != 0) {
                return order;
            }
            i = numbers ? leftEnd : i + 1;
            j = numbers ? rightEnd : j + 1;
        }
        return Integer.compare(left.length() - i, right.length() - j);
    }

    private static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
