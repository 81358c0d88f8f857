import SwaggerUI from "swagger-ui-dist/swagger-ui-bundle.js";
import "swagger-ui-dist/swagger-ui.css";

// With a validator, the page would send our address to swagger.io.
SwaggerUI({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null });
