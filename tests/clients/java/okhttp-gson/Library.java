import java.io.IOException;
import org.openapitools.client.ApiClient;
import org.openapitools.client.model.Failure;

/** What Story needs that differs between the generator's libraries; here for the default one. */
final class Library {
    private Library() {}

    static ApiClient client(String url, String token) {
        ApiClient client = new ApiClient().setBasePath(url).setReadTimeout(60_000);
        client.setBearerToken(token); // For the shop's routes.
        client.setApiKey(token); // For the buyers'.
        return client;
    }

    static Failure failure(String json) throws IOException {
        return Failure.fromJson(json);
    }
}
