import java.io.IOException;
import org.openapitools.client.ApiClient;
import org.openapitools.client.model.Failure;

/** What Story needs that differs between the generator's libraries; here for `native`. */
final class Library {
    private Library() {}

    static ApiClient client(String url, String token) {
        ApiClient client = new ApiClient();
        client.updateBaseUri(url);
        return client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));
    }

    static Failure failure(String json) throws IOException {
        return new ApiClient().getObjectMapper().readValue(json, Failure.class);
    }
}
