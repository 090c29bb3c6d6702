#define RC_FILE_VERSION "1.9.0.0"
