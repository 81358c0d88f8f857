declare module "swagger-ui-dist/swagger-ui-bundle.js" {
  export default function SwaggerUI(options: {
    url: string;
    dom_id: string;
    validatorUrl: null;
  }): unknown;
}
